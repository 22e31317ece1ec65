package io.felucca.connectors.csv;

import io.felucca.api.Batch;
import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Op;
import io.felucca.api.SqlState;
import io.felucca.value.Conversions;
import io.felucca.value.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Spells changes as RFC 4180 lines. NULL is an empty field, and empty text is {@code ""}. Text that a spreadsheet would
 * run as a formula gets an apostrophe in front.
 *
 * @param changes whether each line ends in {@code _op} and {@code _time}
 */
record CsvText(char delimiter, boolean changes) {
    private static final List<String> CHANGE_COLUMNS = List.of("_op", "_time");
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+\\-@]");

    /** A spreadsheet computes nothing from a number or a lone sign. */
    private static final Pattern HARMLESS = Pattern.compile("[+-]\\d*(\\.\\d+)?");

    /** Whatever the delimiter, since a spreadsheet may split on any of these. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]|^\\s|\\s$|^$");

    /** The first line, without its end. */
    String header(List<Field> fields) {
        List<String> names = new ArrayList<>(fields.stream().map(Field::name).toList());
        if (changes) {
            if (names.stream().anyMatch(name -> CHANGE_COLUMNS.contains(name.toLowerCase(Locale.ROOT)))) {
                throw new FeluccaException(
                        SqlState.BAD_SQL,
                        "this sink adds the columns _op and _time itself. Give yours another name, or create it with"
                                + " changes = false.");
            }
            names.addAll(CHANGE_COLUMNS);
        }
        return names.stream().map(name -> quoted(inert(name))).collect(Collectors.joining(String.valueOf(delimiter)));
    }

    void appendLine(Batch rows, int row, StringBuilder out) {
        for (int i = 0; i < rows.width(); i++) {
            if (i > 0) {
                out.append(delimiter);
            }
            Object value = rows.column(i).get(row);
            if (value != null) {
                out.append(field(Conversions.asWritten(value, rows.column(i).type())));
            }
        }
        if (changes) {
            long time = rows.times()[row];
            out.append(delimiter).append(field(Op.symbol(rows.ops()[row]))).append(delimiter);
            out.append(time == Batch.NO_TIME ? "" : field(Instant.ofEpochMilli(time)));
        }
        out.append('\n');
    }

    private String field(Object value) {
        if (value instanceof Encoded encoded) {
            return field(encoded.bytes());
        }
        String text = value instanceof Bytes bytes ? HexFormat.of().formatHex(bytes.array()) : Texts.of(value);
        if (value instanceof Number || value instanceof Instant) {
            return text.indexOf(delimiter) < 0 ? text : quoted(text);
        }
        return quoted(inert(text));
    }

    private static String inert(String text) {
        return FORMULA.matcher(text).lookingAt() && !HARMLESS.matcher(text).matches() ? "'" + text : text;
    }

    private String quoted(String text) {
        boolean needed =
                text.indexOf(delimiter) >= 0 || NEEDS_QUOTES.matcher(text).find();
        return needed ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
