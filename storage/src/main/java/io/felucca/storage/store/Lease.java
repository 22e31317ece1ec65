package io.felucca.storage.store;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * A pooled connection for one short piece of work. Closing it rolls back whatever was not committed. A pending
 * interrupt is set aside meanwhile, since the pool and Derby would answer it by failing the connection.
 */
final class Lease implements AutoCloseable {
    final Connection connection;
    private final boolean interrupted = Thread.interrupted();

    Lease(DataSource pool) throws SQLException {
        try {
            connection = pool.getConnection();
        } catch (SQLException e) {
            restoreInterrupt();
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        try {
            connection.close();
        } finally {
            restoreInterrupt();
        }
    }

    private void restoreInterrupt() {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
