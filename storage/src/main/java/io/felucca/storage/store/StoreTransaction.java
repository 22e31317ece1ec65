package io.felucca.storage.store;

import io.felucca.storage.row.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The one short transaction in which the store takes a commit's changes. Closing it first rolls them back. */
public final class StoreTransaction implements AutoCloseable {
    private static final int BATCH_ROWS = 1000;
    private static final long BATCH_BYTES = 8 << 20;

    private final Lease lease;

    StoreTransaction(Lease lease) {
        this.lease = lease;
    }

    Connection connection() {
        return lease.connection;
    }

    public void insert(StoredRows table, List<Row> rows) {
        if (!rows.isEmpty()) {
            TableLayout layout = table.layout;
            List<String> names = layout.names(layout.allColumns());
            String sql = "INSERT INTO " + layout.name + " (" + String.join(", ", names) + ", R) VALUES ("
                    + "?, ".repeat(names.size()) + "?)";
            write(sql, layout, layout.allColumns(), rows);
        }
    }

    /** Sets some columns of the rows with these ids. */
    public void update(StoredRows table, List<Integer> columns, List<Row> rows) {
        if (!rows.isEmpty()) {
            String assignments = String.join(" = ?, ", table.layout.names(columns)) + " = ?";
            write("UPDATE " + table.layout.name + " SET " + assignments + " WHERE R = ?", table.layout, columns, rows);
        }
    }

    public void delete(StoredRows table, List<Row> rows) {
        if (!rows.isEmpty()) {
            write("DELETE FROM " + table.layout.name + " WHERE R = ?", table.layout, List.of(), rows);
        }
    }

    /** Sets what {@link StoredRows#identitiesUsed} returns. */
    public void setIdentitiesUsed(StoredRows table, long count) {
        try (PreparedStatement statement =
                connection().prepareStatement("UPDATE " + table.layout.counter + " SET N = ?")) {
            statement.setLong(1, count);
            statement.executeUpdate();
        } catch (SQLException e) {
            throw Store.failure(e);
        }
    }

    private void write(String sql, TableLayout layout, List<Integer> columns, List<Row> rows) {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            int waiting = 0;
            long bytes = 0;
            for (Row row : rows) {
                layout.bind(statement, row, columns);
                statement.addBatch();
                bytes += row.bytes();
                if (++waiting == BATCH_ROWS || bytes > BATCH_BYTES) {
                    statement.executeBatch();
                    waiting = 0;
                    bytes = 0;
                }
            }
            if (waiting > 0) {
                statement.executeBatch();
            }
        } catch (SQLException e) {
            throw Store.failure(e);
        }
    }

    public void commit() {
        try {
            connection().commit();
        } catch (SQLException e) {
            throw Store.failure(e);
        }
    }

    @Override
    public void close() {
        try {
            lease.close();
        } catch (SQLException e) {
            throw Store.failure(e);
        }
    }
}
