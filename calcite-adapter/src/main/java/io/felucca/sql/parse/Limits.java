package io.felucca.sql.parse;

/**
 * How large a statement may be.
 *
 * @param maxLength in characters
 * @param maxDepth the levels to which its parentheses and expressions may nest
 */
public record Limits(long maxLength, int maxDepth) {
    public static final Limits DEFAULT = new Limits(1 << 20, 200);
}
