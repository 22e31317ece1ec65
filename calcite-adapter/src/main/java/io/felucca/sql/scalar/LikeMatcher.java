package io.felucca.sql.scalar;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.util.Arrays;

/**
 * Evaluates one LIKE, keeping the last pattern that it read. It takes at most the product of the two lengths, where a
 * regular expression could take exponential time. Not thread-safe.
 */
public final class LikeMatcher {
    private static final int ANY_ONE = -1;
    private static final int ANY_MANY = -2;

    private final boolean ignoreCase;
    private String pattern = "";
    private String escape = "";
    private int[] symbols = {};

    public LikeMatcher(boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
    }

    public boolean matches(String text, String pattern) {
        return matches(text, pattern, "");
    }

    /** Matches with an escape character, or with none if {@code escape} is empty. */
    public boolean matches(String text, String pattern, String escape) {
        if (!pattern.equals(this.pattern) || !escape.equals(this.escape)) {
            symbols = read(pattern, escape);
            this.pattern = pattern;
            this.escape = escape;
        }
        return matchesSymbols(text);
    }

    private boolean matchesSymbols(String text) {
        int at = 0;
        int symbol = 0;
        // Only the latest % ever needs to take more text.
        int afterMany = -1;
        int manyEnd = 0;
        while (at < text.length()) {
            int character = text.codePointAt(at);
            if (symbol < symbols.length && symbols[symbol] == ANY_MANY) {
                afterMany = ++symbol;
                manyEnd = at;
                if (symbol == symbols.length) {
                    return true;
                }
            } else if (symbol < symbols.length && (symbols[symbol] == ANY_ONE || symbols[symbol] == fold(character))) {
                symbol++;
                at += Character.charCount(character);
            } else if (afterMany >= 0) {
                manyEnd += Character.charCount(text.codePointAt(manyEnd));
                at = manyEnd;
                symbol = afterMany;
            } else {
                return false;
            }
        }
        while (symbol < symbols.length && symbols[symbol] == ANY_MANY) {
            symbol++;
        }
        return symbol == symbols.length;
    }

    private int[] read(String pattern, String escape) {
        if (Strings.length(escape) > 1) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "the ESCAPE of LIKE must be one character, not " + Texts.quote(escape));
        }
        int[] read = pattern.codePoints().toArray();
        int count = 0;
        boolean escaped = false;
        for (int character : read) {
            if (escaped) {
                read[count++] = fold(character);
                escaped = false;
            } else if (!escape.isEmpty() && character == escape.codePointAt(0)) {
                escaped = true;
            } else {
                read[count++] = character == '%' ? ANY_MANY : character == '_' ? ANY_ONE : fold(character);
            }
        }
        if (escaped) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "the LIKE pattern " + Texts.quote(pattern) + " ends with its escape character");
        }
        return Arrays.copyOf(read, count);
    }

    private int fold(int character) {
        return ignoreCase ? Character.toLowerCase(Character.toUpperCase(character)) : character;
    }
}
