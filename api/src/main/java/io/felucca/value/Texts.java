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
        if (value == null) {
            return "NULL";
        }
        String text = startOf(value);
        if (text.length() > LONGEST_QUOTE) {
            boolean splitsPair = Character.isHighSurrogate(text.charAt(LONGEST_QUOTE - 1));
            text = text.substring(0, splitsPair ? LONGEST_QUOTE - 1 : LONGEST_QUOTE) + "...";
        }
        return value instanceof String ? "'" + text + "'" : text;
    }

    /** {@code 1 row}, {@code 2 rows}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** One row as a message or a dead letter shows it: {@code (1, 'a', NULL)}. */
    public static String row(Batch batch, int row) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < batch.width(); i++) {
            Object value = batch.column(i).get(row);
            text.add(quote(
                    value == null
                            ? null
                            : Conversions.asWritten(value, batch.column(i).type())));
        }
        return text.toString();
    }

    /** Enough of a value for a message, without spelling out megabytes. */
    private static String startOf(Object value) {
        if (value instanceof Bytes bytes && bytes.length() > LONGEST_QUOTE) {
            return of(Bytes.wrap(Arrays.copyOf(bytes.array(), LONGEST_QUOTE)));
        }
        return value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) > LONGEST_QUOTE
                ? decimal.toString()
                : of(value);
    }
}
