package io.felucca.value;

import io.felucca.api.Batch;
import io.felucca.api.Bytes;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Values as text. */
public final class Texts {
    /** The most characters of a row that a dead letter keeps. */
    public static final int LONGEST_KEPT = 100_000;

    private static final int LONGEST_QUOTE = 80;

    private Texts() {}

    /** The whole value, as {@code getString} and a cast to VARCHAR give it. */
    public static String of(Object value) {
        if (value instanceof Instant instant) {
            return Timestamps.format(instant.toEpochMilli());
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof List<?> list) {
            StringJoiner text = new StringJoiner(", ", "[", "]");
            for (Object element : list) {
                text.add(element == null ? "NULL" : of(element));
            }
            return text.toString();
        }
        return value.toString();
    }

    /** The value as a message shows it: shortened, and in quotes if it is text. */
    public static String quote(@Nullable Object value) {
        return quote(value, LONGEST_QUOTE);
    }

    private static String quote(@Nullable Object value, int longest) {
        if (value == null) {
            return "NULL";
        }
        String text = shorten(startOf(value, longest), longest);
        return value instanceof String ? "'" + text + "'" : text;
    }

    /** The text, cut with three dots if it has more than so many characters. */
    public static String shorten(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(longest - 1)) ? longest - 1 : longest) + "...";
    }

    /** {@code 1 row}, {@code 2 rows}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** One row as a message shows it: {@code (1, 'a', NULL)}. */
    public static String row(Batch batch, int row) {
        return row(batch, row, LONGEST_QUOTE);
    }

    /** One row as a dead letter keeps it, with all but huge values whole. */
    public static String wholeRow(Batch batch, int row) {
        return row(batch, row, LONGEST_KEPT);
    }

    /** A {@link #wholeRow} cut to what a message can show. */
    public static String brief(String row) {
        return shorten(row, 5 * LONGEST_QUOTE);
    }

    private static String row(Batch batch, int row, int longest) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < batch.width(); i++) {
            Object value = batch.column(i).get(row);
            text.add(quote(
                    value == null
                            ? null
                            : Conversions.asWritten(value, batch.column(i).type()),
                    longest));
        }
        return text.toString();
    }

    /** Enough of a value for a message, without spelling out megabytes. */
    private static String startOf(Object value, int longest) {
        if (value instanceof Bytes bytes && bytes.length() > longest) {
            return of(Bytes.wrap(Arrays.copyOf(bytes.array(), longest)));
        }
        return value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) > LONGEST_QUOTE
                ? decimal.toString()
                : of(value);
    }
}
