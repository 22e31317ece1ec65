package io.felucca.connectors.csv;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.connectors.cell.Spelling;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a CSV file. Whatever is null is found out from the file.
 *
 * @param longestCell in characters
 */
public record CsvOptions(
        @Nullable Character delimiter,
        @Nullable Charset encoding,
        @Nullable Boolean header,
        @Nullable String nullValue,
        Spelling spelling,
        int longestCell) {
    public static final List<String> NAMES = List.of(
            "delimiter",
            "encoding",
            "header",
            "null_value",
            "decimal_separator",
            "date_order",
            "time_unit",
            "time_zone");

    /** Bounds the text that is held while looking for the end of a quote that may never be closed. */
    private static final int LONGEST_CELL = 16 << 20;

    static final Map<String, Boolean> FLAGS = Map.of("true", true, "false", false);
    private static final Map<String, Spelling.Mark> MARKS = Map.of(".", Spelling.Mark.POINT, ",", Spelling.Mark.COMMA);
    private static final Map<String, Spelling.Order> ORDERS =
            Map.of("dmy", Spelling.Order.DMY, "mdy", Spelling.Order.MDY);
    private static final Map<String, TimeUnit> UNITS = Map.of(
            "seconds", TimeUnit.SECONDS,
            "milliseconds", TimeUnit.MILLISECONDS,
            "microseconds", TimeUnit.MICROSECONDS,
            "nanoseconds", TimeUnit.NANOSECONDS);

    public static CsvOptions parse(Map<String, String> options, long maxValueBytes) {
        ZoneId zone = option(options, "time_zone", "a zone such as 'Europe/Oslo' or '-06:00'", ZoneId::of);
        Spelling spelling = new Spelling(
                choice(options, "decimal_separator", MARKS),
                choice(options, "date_order", ORDERS),
                choice(options, "time_unit", UNITS),
                zone == null ? ZoneOffset.UTC : zone);
        return new CsvOptions(
                option(options, "delimiter", "one character other than a quote, or 'tab'", CsvOptions::delimiter),
                option(options, "encoding", "a character set such as 'UTF-8' or 'windows-1251'", Charset::forName),
                choice(options, "header", FLAGS),
                options.get("null_value"),
                spelling,
                (int) Math.min(maxValueBytes, LONGEST_CELL));
    }

    private static @Nullable Character delimiter(String text) {
        if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
            return '\t';
        }
        return text.length() == 1 && !"\"\r\n".contains(text) ? Character.valueOf(text.charAt(0)) : null;
    }

    static <T> @Nullable T choice(Map<String, String> options, String name, Map<String, T> choices) {
        String expected =
                "'" + String.join("' or '", choices.keySet().stream().sorted().toList()) + "'";
        return option(options, name, expected, text -> choices.get(text.toLowerCase(Locale.ROOT)));
    }

    private static <T> @Nullable T option(
            Map<String, String> options, String name, String expected, Function<String, @Nullable T> parser) {
        String text = options.get(name);
        if (text == null) {
            return null;
        }
        String complaint = name + " must be " + expected + ", not '" + text + "'";
        try {
            T value = parser.apply(text);
            if (value == null) {
                throw new FeluccaException(SqlState.BAD_OPTION, complaint);
            }
            return value;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new FeluccaException(SqlState.BAD_OPTION, complaint, e);
        }
    }
}
