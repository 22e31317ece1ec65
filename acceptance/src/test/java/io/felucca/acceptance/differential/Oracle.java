package io.felucca.acceptance.differential;

import io.felucca.acceptance.Sql;
import io.felucca.acceptance.differential.History.Row;
import io.felucca.acceptance.differential.History.Stored;
import io.felucca.acceptance.differential.Script.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What H2 or PostgreSQL answers once its tables hold the contents of a query's windows. */
final class Oracle implements AutoCloseable {
    private record Held(int id, Values values, long ts) {}

    private final Connection connection;
    private final Map<String, Set<Held>> contents = new HashMap<>();
    private final Map<String, PreparedStatement> inserts = new HashMap<>();
    private final Map<String, PreparedStatement> deletes = new HashMap<>();
    private PreparedStatement query;
    private String sql;
    private List<List<String>> answer;

    Oracle(Connection connection) throws SQLException {
        this.connection = connection;
        connection.setAutoCommit(false);
    }

    /** Empties the tables, and makes this the query that {@link #answer} runs. */
    void ask(String text) throws SQLException {
        connection.rollback();
        if (query == null) {
            createTables();
        } else {
            query.close();
        }
        if (!connection.getMetaData().getDatabaseProductName().equals("H2")) {
            Sql.run(connection, "TRUNCATE " + String.join(", ", inserts.keySet()));
        }
        contents.clear();
        sql = text;
        query = connection.prepareStatement(text);
        answer = null;
    }

    private void createTables() throws SQLException {
        List<String> tables = new ArrayList<>(List.of("t", "c"));
        for (int i = 0; i < Generator.MOST_WINDOWS; i++) {
            tables.add("w" + i);
        }
        try (Statement statement = connection.createStatement()) {
            for (String table : tables) {
                statement.execute(
                        "CREATE LOCAL TEMPORARY TABLE " + table + " (" + Script.COLUMNS + ", ts BIGINT, id INT)");
                inserts.put(
                        table, connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?, ?, ?)"));
                deletes.put(table, connection.prepareStatement("DELETE FROM " + table + " WHERE id = ?"));
            }
        }
        connection.commit();
    }

    List<List<String>> answer(List<List<Row>> windows, Stored stored) throws SQLException {
        for (int i = 0; i < windows.size(); i++) {
            fill(
                    "w" + i,
                    windows.get(i).stream()
                            .map(row -> new Held(row.id(), row.values(), row.ts()))
                            .collect(Collectors.toSet()));
        }
        if (sql.matches(".* t\\b.*")) {
            fill(
                    "t",
                    stored.table().entrySet().stream()
                            .map(row -> new Held(row.getKey(), row.getValue(), 0))
                            .collect(Collectors.toSet()));
        }
        if (sql.contains("FROM c)")) {
            fill("c", Set.of(new Held(0, new Values(null, stored.context(), null, null, null), 0)));
        }
        if (answer == null) {
            answer = new ArrayList<>();
            try (ResultSet result = query.executeQuery()) {
                int width = result.getMetaData().getColumnCount();
                while (result.next()) {
                    answer.add(Run.values(result, width));
                }
            }
        }
        return answer;
    }

    private void fill(String table, Set<Held> rows) throws SQLException {
        Set<Held> old = contents.getOrDefault(table, Set.of());
        if (old.equals(rows)) {
            return;
        }
        PreparedStatement delete = deletes.get(table);
        for (Held row : old) {
            if (!rows.contains(row)) {
                delete.setInt(1, row.id());
                delete.addBatch();
            }
        }
        delete.executeBatch();
        PreparedStatement insert = inserts.get(table);
        for (Held row : rows) {
            if (!old.contains(row)) {
                Run.bind(insert, row.values(), row.ts());
                insert.setInt(7, row.id());
                insert.addBatch();
            }
        }
        insert.executeBatch();
        contents.put(table, rows);
        answer = null;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
