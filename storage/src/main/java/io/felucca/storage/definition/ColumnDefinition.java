package io.felucca.storage.definition;

import io.felucca.api.Field;
import org.jspecify.annotations.Nullable;

/**
 * A column of a stored table.
 *
 * @param defaultValue the DEFAULT if it is a constant, in the Java class of the column's type
 * @param defaultSql the DEFAULT if it is any other expression
 */
public record ColumnDefinition(
        Field field,
        @Nullable Object defaultValue,
        @Nullable String defaultSql,
        @Nullable Identity identity) {
    /**
     * How an identity column is numbered.
     *
     * @param always whether a statement may not give the column a value
     */
    public record Identity(boolean always, long start, long increment) {}
}
