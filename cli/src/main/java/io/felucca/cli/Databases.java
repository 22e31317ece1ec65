package io.felucca.cli;

import io.felucca.jdbc.FeluccaDataSource;
import java.sql.Connection;
import java.sql.SQLException;

/** Opens the database that a command names. */
final class Databases {
    private Databases() {}

    /** Not through DriverManager, which would load every driver and open an H2 or Derby URL with no complaint. */
    static Connection open(String url) throws SQLException {
        return new FeluccaDataSource(url).getConnection();
    }
}
