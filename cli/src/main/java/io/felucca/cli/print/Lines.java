package io.felucca.cli.print;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One result in a format for programs: a header, which may be empty, and then a record for each row. */
interface Lines {
    /** Makes the format of a result with these column labels. */
    interface Factory {
        Lines of(List<String> labels);
    }

    String header();

    /** Appends a row of {@linkplain #value values}. */
    void append(@Nullable Object[] values, StringBuilder out);

    /** A column of the current row as a number, a boolean, text, or an array of those. Times are ISO 8601. */
    static @Nullable Object value(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return value;
        } else if (value instanceof Timestamp time) {
            return time.toInstant().toString();
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof Array array) {
            List<@Nullable Object> values = new ArrayList<>();
            try (ResultSet elements = array.getResultSet()) {
                while (elements.next()) {
                    values.add(value(elements, 2));
                }
            }
            return values;
        }
        return row.getString(column);
    }
}
