package io.felucca.acceptance.differential;

import io.felucca.acceptance.differential.Query.Input;
import io.felucca.acceptance.differential.Script.Commit;
import io.felucca.acceptance.differential.Script.Released;
import io.felucca.acceptance.differential.Script.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** What H2 answers over the contents of a query's windows and table at any instant. */
final class Oracle implements AutoCloseable {
    private final Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
    private final Statement statement = h2.createStatement();
    private final PreparedStatement answer;

    Oracle(Script script, Query query) throws SQLException {
        String sql = query.text().replace("AVG(x.v)", "AVG(CAST(x.v AS DOUBLE))");
        for (Input input : query.inputs()) {
            load(script, input);
            sql = sql.replace("{" + input.alias() + "}", present(input.alias()));
        }
        loadTable(script, query);
        answer = h2.prepareStatement(sql.replace("{t}", query.lookup() ? "t" : present("t"))
                .replace("{seen}", " AND x.version >= t.first_version AND x.version < t.end_version"));
    }

    private static String present(String table) {
        return "(SELECT * FROM " + table + " WHERE enters <= ?1 AND ?1 < leaves) " + table;
    }

    private void load(Script script, Input input) throws SQLException {
        statement.execute(
                "CREATE TABLE " + input.alias() + " (k INT, v INT, d DOUBLE, s VARCHAR, m DECIMAL(6, 2), ts BIGINT,"
                        + " version INT, enters BIGINT, leaves BIGINT)");
        List<Released> released = script.released(input.stream());
        List<Row> rows = released.stream().map(Released::row).toList();
        try (PreparedStatement insert =
                h2.prepareStatement("INSERT INTO " + input.alias() + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (int i = 0; i < rows.size(); i++) {
                Window.Span span = input.window().model().of(rows, i);
                Run.bind(insert, rows.get(i));
                insert.setInt(7, released.get(i).version());
                insert.setLong(8, span.from());
                insert.setLong(9, span.to());
                insert.execute();
            }
        }
    }

    private void loadTable(Script script, Query query) throws SQLException {
        statement.execute(
                "CREATE TABLE t (id INT, k INT, label VARCHAR, first_version INT, end_version INT, enters BIGINT,"
                        + " leaves BIGINT)");
        for (Commit row : script.initialTable) {
            apply(row, 0, Script.ALWAYS);
        }
        List<Commit> commits = script.commits();
        for (int i = 0; i < commits.size(); i++) {
            apply(commits.get(i), i + 1, script.clockAtCommit(i, query.streams()));
        }
    }

    private void apply(Commit commit, int version, long clock) throws SQLException {
        statement.execute("UPDATE t SET end_version = %d, leaves = %d WHERE id = %d AND leaves = %d"
                .formatted(version, clock, commit.id(), Script.FOREVER));
        if (commit.label() != null) {
            statement.execute("INSERT INTO t VALUES (%d, %s, '%s', %d, %d, %d, %d)"
                    .formatted(
                            commit.id(), commit.k(), commit.label(), version, Script.FOREVER, clock, Script.FOREVER));
        }
    }

    List<List<String>> answerAt(long clock) throws SQLException {
        answer.setLong(1, clock);
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result = answer.executeQuery()) {
            while (result.next()) {
                rows.add(Run.values(result, result.getMetaData().getColumnCount()));
            }
        }
        return rows;
    }

    /** Whether a window holds any row. */
    boolean holdsRows(Input input, long clock) throws SQLException {
        try (ResultSet result = statement.executeQuery(
                "SELECT 1 FROM " + input.alias() + " WHERE enters <= " + clock + " AND " + clock + " < leaves")) {
            return result.next();
        }
    }

    @Override
    public void close() throws SQLException {
        h2.close();
    }
}
