package io.felucca.jdbc.cases;

import static org.junit.jupiter.api.Assertions.fail;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows that were read, and the rules by which they match a script's. */
record Rows(List<List<Object>> rows) {
    private static final MathContext NINE_DIGITS = new MathContext(9);

    /** A time, which matches exactly: nine digits of epoch milliseconds would let it be ten seconds out. */
    private record Millis(long value) {
        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    static Rows read(ResultSet result) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            List<Object> row = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
                Object value = result.getObject(i);
                if (value instanceof Timestamp) {
                    row.add(new Millis(result.getLong(i)));
                } else if (value instanceof Float) {
                    row.add(Double.valueOf(result.getString(i)));
                } else {
                    row.add(value == null ? "NULL" : value instanceof Number ? value : result.getString(i));
                }
            }
            rows.add(row);
        }
        return new Rows(rows);
    }

    void matchInAnyOrder(List<List<String>> expected) {
        if (!sameRows(rows, expected)) {
            mismatch("the rows differ", expected);
        }
    }

    /** Rows with one {@code _time} may come in any order that makes sense as changes to an answer. */
    void matchChanges(List<List<String>> expected, List<Integer> keyColumns, boolean keyed) {
        if (rows.size() != expected.size()) {
            mismatch("the number of rows differs", expected);
        }
        int from = 0;
        while (from < rows.size()) {
            int to = from + 1;
            while (to < rows.size() && time(rows.get(to)).equals(time(rows.get(from)))) {
                to++;
            }
            if (!sameRows(rows.subList(from, to), expected.subList(from, to))) {
                mismatch("the rows at _time " + time(rows.get(from)) + " differ", expected);
            }
            from = to;
        }
        Map<List<Object>, List<Object>> byKey = new HashMap<>();
        List<List<Object>> answer = new ArrayList<>();
        for (List<Object> row : rows) {
            List<Object> values = row.subList(0, row.size() - 2);
            List<Object> key =
                    keyColumns.stream().map(column -> row.get(column - 1)).toList();
            boolean possible = switch ((String) row.get(row.size() - 2)) {
                case "+" -> keyed ? byKey.put(key, values) == null : answer.add(values);
                case "-" -> keyed ? values.equals(byKey.remove(key)) : answer.remove(values);
                default -> keyed && byKey.put(key, values) != null;
            };
            if (!possible) {
                mismatch("the change " + row + " does not fit the answer before it", expected);
            }
        }
    }

    private static Object time(List<Object> row) {
        return row.get(row.size() - 1);
    }

    private static boolean sameRows(List<List<Object>> actual, List<List<String>> expected) {
        List<List<String>> left = new ArrayList<>(expected);
        for (List<Object> row : actual) {
            if (!left.stream()
                    .filter(texts -> sameRow(row, texts))
                    .findFirst()
                    .map(left::remove)
                    .orElse(false)) {
                return false;
            }
        }
        return left.isEmpty();
    }

    private static boolean sameRow(List<Object> row, List<String> texts) {
        return row.size() == texts.size()
                && IntStream.range(0, row.size()).allMatch(i -> sameValue(row.get(i), texts.get(i)));
    }

    private static boolean sameValue(Object value, String text) {
        if (value.toString().strip().equals(text)) {
            return true;
        }
        try {
            BigDecimal actual = new BigDecimal(value.toString());
            BigDecimal expected = new BigDecimal(text);
            return (value instanceof Double || value instanceof BigDecimal)
                    ? actual.round(NINE_DIGITS).compareTo(expected.round(NINE_DIGITS)) == 0
                    : value instanceof Number && actual.compareTo(expected) == 0;
        } catch (NumberFormatException notANumber) {
            return false;
        }
    }

    private void mismatch(String why, List<List<String>> expected) {
        fail(why + "\nexpected:\n" + show(expected) + "found:\n" + show(rows));
    }

    private static String show(List<? extends List<?>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(Object::toString).collect(Collectors.joining(" | ", "  ", "\n")))
                .collect(Collectors.joining());
    }
}
