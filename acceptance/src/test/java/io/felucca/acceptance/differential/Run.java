package io.felucca.acceptance.differential;

import io.felucca.acceptance.differential.Script.Action;
import io.felucca.acceptance.differential.Script.Advance;
import io.felucca.acceptance.differential.Script.Commit;
import io.felucca.acceptance.differential.Script.Row;
import io.felucca.jdbc.ContinuousResultSet;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntSupplier;

/** Plays scripts against Felucca through JDBC. */
final class Run implements AutoCloseable {
    /** A row of a continuous result. A NULL time is {@link Script#ALWAYS}. */
    record Change(List<String> values, String op, long time) {}

    /** A whole continuous result, with its key columns from 0, or null if it is not keyed. */
    record Result(List<Change> changes, List<Integer> keys) {}

    private final Connection connection = DriverManager.getConnection("jdbc:felucca:mem:" + UUID.randomUUID());

    Run() throws SQLException {
        execute("CREATE TABLE t (id INT PRIMARY KEY, k INT, label VARCHAR(10))");
    }

    /** The results of some queries, with consecutive rows of a stream sent in batches of the given sizes. */
    List<Result> play(Script script, List<String> queries, IntSupplier batchSizes) throws SQLException {
        execute("DELETE FROM t");
        for (Commit commit : script.initialTable) {
            apply(commit);
        }
        for (String stream : Script.STREAMS) {
            int delay = script.delays.get(stream);
            execute("DROP STREAM IF EXISTS " + stream + " CASCADE");
            execute("CREATE STREAM " + stream
                    + " (k INT, v INT, d DOUBLE, s VARCHAR, m DECIMAL(6, 2), ts BIGINT, WATERMARK FOR ts"
                    + (delay == 0 ? ")" : " AS ts - INTERVAL '0.00" + delay + "' SECOND)"));
        }
        List<ResultSet> open = new ArrayList<>();
        for (String query : queries) {
            open.add(connection.createStatement().executeQuery(query));
        }
        List<Action> actions = script.actions;
        for (int next = 0; next < actions.size(); ) {
            Action action = actions.get(next++);
            if (action instanceof Row first) {
                List<Row> batch = new ArrayList<>(List.of(first));
                int size = batchSizes.getAsInt();
                while (batch.size() < size
                        && next < actions.size()
                        && actions.get(next) instanceof Row row
                        && row.stream().equals(first.stream())) {
                    batch.add(row);
                    next++;
                }
                insert(batch);
            } else if (action instanceof Advance advance) {
                execute("ADVANCE STREAM " + advance.stream() + " TO " + advance.to());
            } else {
                apply((Commit) action);
            }
        }
        for (String stream : Script.STREAMS) {
            execute("CLOSE STREAM " + stream);
        }
        List<Result> results = new ArrayList<>();
        for (ResultSet rows : open) {
            results.add(read(rows));
        }
        return results;
    }

    private void insert(List<Row> rows) throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + rows.get(0).stream() + " VALUES (?, ?, ?, ?, ?, ?)")) {
            for (Row row : rows) {
                bind(insert, row);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    static void bind(PreparedStatement insert, Row row) throws SQLException {
        insert.setObject(1, row.k());
        insert.setObject(2, row.v());
        insert.setObject(3, row.d());
        insert.setString(4, row.s());
        insert.setBigDecimal(5, row.m() == null ? null : new BigDecimal(row.m()));
        insert.setLong(6, row.ts());
    }

    private void apply(Commit commit) throws SQLException {
        connection.setAutoCommit(false);
        execute("DELETE FROM t WHERE id = " + commit.id());
        if (commit.label() != null) {
            execute("INSERT INTO t VALUES (" + commit.id() + ", " + commit.k() + ", '" + commit.label() + "')");
        }
        connection.setAutoCommit(true);
    }

    private static Result read(ResultSet rows) throws SQLException {
        try (Statement owner = rows.getStatement()) {
            ContinuousResultSet continuous = rows.unwrap(ContinuousResultSet.class);
            List<Integer> keys = continuous.isKeyed()
                    ? continuous.keyColumns().stream().map(column -> column - 1).toList()
                    : null;
            int width = rows.getMetaData().getColumnCount() - 2;
            List<Change> changes = new ArrayList<>();
            while (rows.next()) {
                long time = rows.getObject("_time") == null ? Script.ALWAYS : rows.getLong("_time");
                changes.add(new Change(values(rows, width), rows.getString("_op"), time));
            }
            return new Result(changes, keys);
        }
    }

    /** A row as text, with numbers to nine digits whatever their type. */
    static List<String> values(ResultSet rows, int width) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
            Object value = rows.getObject(column);
            values.add(
                    value instanceof Number
                            ? new BigDecimal(value.toString(), new MathContext(9))
                                    .stripTrailingZeros()
                                    .toPlainString()
                            : String.valueOf(value));
        }
        return values;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        execute("SHUTDOWN");
        connection.close();
    }
}
