package io.felucca.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shorthands for JDBC. A row is its values as text, with spaces between. */
public final class Sql {
    private Sql() {}

    public static void run(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public static int update(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            return statement.executeUpdate();
        }
    }

    public static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return next(statement.executeQuery(sql), Integer.MAX_VALUE);
        }
    }

    /** Up to {@code count} more rows, without {@code _time}. */
    public static List<String> next(ResultSet result, int count) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (rows.size() < count && result.next()) {
            StringJoiner row = new StringJoiner(" ");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                if (!result.getMetaData().getColumnLabel(i).equals("_time")) {
                    row.add(result.getString(i));
                }
            }
            rows.add(row.toString());
        }
        return rows;
    }

    public static void assertFails(String state, String message, ThrowingCallable work) {
        assertThatThrownBy(work)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).startsWith(state));
    }
}
