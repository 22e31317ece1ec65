package io.felucca.sql.scalar;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.util.Locale;

/** Functions on text. Lengths and positions count code points, and the first position is 1. */
public final class Strings {
    private Strings() {}

    public static long length(String text) {
        return text.codePointCount(0, text.length());
    }

    public static String upper(String text) {
        return text.toUpperCase(Locale.ROOT);
    }

    public static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    public static String substring(String text, long start) {
        return text.substring(offset(text, Math.max(start, 1) - 1));
    }

    /** The positions from {@code start} up to {@code start + length} that the text has. */
    public static String substring(String text, long start, long length) {
        if (length < 0) {
            throw new FeluccaException(SqlState.BAD_DATA, "SUBSTRING needs a length of 0 or more, not " + length);
        }
        long end = start > 0 && start + length < 0 ? Long.MAX_VALUE : start + length;
        return substring(left(text, Math.max(end, 1) - 1), start);
    }

    public static String left(String text, long length) {
        return text.substring(0, offset(text, length));
    }

    public static String right(String text, long length) {
        return text.substring(offset(text, length(text) - Math.max(length, 0)));
    }

    /** Where {@code sought} first stands in {@code text} from {@code start} on, or 0. */
    public static long position(String sought, String text, long start) {
        int found = text.indexOf(sought, offset(text, positive("POSITION", start) - 1));
        return found < 0 ? 0 : text.codePointCount(0, found) + 1L;
    }

    public static String overlay(String text, String placed, long start, long length) {
        return left(text, positive("OVERLAY", start) - 1) + placed + substring(text, Integers.add(start, length));
    }

    /** Takes any of {@code characters} off the chosen ends. */
    public static String trim(String text, String characters, boolean leading, boolean trailing) {
        int from = 0;
        int to = text.length();
        while (leading && from < to && characters.indexOf(text.codePointAt(from)) >= 0) {
            from += Character.charCount(text.codePointAt(from));
        }
        while (trailing && to > from && characters.indexOf(text.codePointBefore(to)) >= 0) {
            to -= Character.charCount(text.codePointBefore(to));
        }
        return text.substring(from, to);
    }

    private static long positive(String function, long start) {
        if (start < 1) {
            throw new FeluccaException(SqlState.BAD_DATA, function + " counts from 1, so it cannot start at " + start);
        }
        return start;
    }

    /** The index in {@code text} after that many code points, or the nearer end. */
    private static int offset(String text, long codePoints) {
        int offset = 0;
        for (long passed = 0; passed < codePoints && offset < text.length(); passed++) {
            offset += Character.charCount(text.codePointAt(offset));
        }
        return offset;
    }
}
