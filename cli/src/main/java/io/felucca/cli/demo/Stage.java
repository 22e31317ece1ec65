package io.felucca.cli.demo;

import io.felucca.jdbc.ContinuousResultSet;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the demo's SQL in view, and shows each row that arrives beside the changes that it causes. */
final class Stage {
    private static final String COLUMNS = "   %-32s%s";
    private static final int BOLD = 1;
    private static final int FAINT = 2;
    private static final int RED = 31;
    private static final int GREEN = 32;
    private static final int YELLOW = 33;
    private static final int CYAN = 36;

    private final Connection connection;
    private final Consumer<String> out;
    private final Duration beat;
    private final boolean colour;
    private @Nullable ContinuousResultSet watched;

    Stage(Connection connection, Consumer<String> out, Duration beat, boolean colour) {
        this.connection = connection;
        this.out = out;
        this.beat = beat;
        this.colour = colour;
    }

    void say(String text) {
        out.accept(text + "\n");
    }

    void title(String text) {
        pause();
        say("\n" + paint(BOLD, text) + "\n");
    }

    void run(String sql) throws SQLException {
        show(sql);
        runQuietly(sql);
    }

    private void runQuietly(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Opens the query whose changes are shown from now on. */
    void watch(String sql) throws SQLException {
        show(sql);
        Statement statement = connection.createStatement();
        statement.closeOnCompletion();
        if (watched != null) {
            watched.close();
        }
        watched = statement.executeQuery(sql).unwrap(ContinuousResultSet.class);
        say("\n" + paint(FAINT, String.format(Locale.ROOT, COLUMNS, "arrives", "the answer changes")));
        pause();
    }

    void insert(String target, Object... values) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(values.length, "?"));
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + target + " VALUES (" + marks + ")")) {
            for (int i = 0; i < values.length; i++) {
                insert.setObject(i + 1, values[i]);
            }
            insert.executeUpdate();
        }
    }

    void send(String stream, Object... values) throws SQLException {
        sendAs(Arrays.stream(values).map(Object::toString).collect(Collectors.joining(", ")), stream, values);
    }

    void sendAs(String description, String stream, Object... values) throws SQLException {
        insert(stream, values);
        runQuietly("FLUSH");
        ContinuousResultSet result = Objects.requireNonNull(watched);
        List<String> changes = new ArrayList<>();
        while (result.poll(Duration.ZERO)) {
            changes.add(change(result));
        }
        say(String.format(
                Locale.ROOT,
                COLUMNS,
                description,
                changes.isEmpty() ? paint(FAINT, "(no change)") : String.join("   ", changes)));
        pause();
    }

    private String change(ContinuousResultSet row) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        String op = row.getString("_op");
        StringBuilder text = new StringBuilder(op);
        for (int i = 1; i < row.findColumn("_op"); i++) {
            text.append("  ").append(columns.getColumnLabel(i)).append('=').append(row.getString(i));
        }
        return paint(op.equals("+") ? GREEN : op.equals("-") ? RED : YELLOW, text.toString());
    }

    private void show(String sql) {
        say(paint(CYAN, (sql + ";").indent(3).stripTrailing()));
    }

    private String paint(int style, String text) {
        return colour ? "\u001b[" + style + "m" + text + "\u001b[0m" : text;
    }

    private void pause() {
        long end = System.nanoTime() + beat.toNanos();
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }
}
