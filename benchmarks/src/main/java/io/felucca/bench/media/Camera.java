package io.felucca.bench.media;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database whose stream {@code cam} is a video, and whose table {@code wanted} can hold a picture. */
final class Camera implements AutoCloseable {
    private final Connection connection;

    Camera(Path video) throws SQLException {
        connection = DriverManager.getConnection("jdbc:felucca:mem:media-bench");
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE STREAM cam WITH (connector = 'video', path = '"
                    + video.toString().replace("'", "''") + "')");
            statement.execute("CREATE TABLE wanted (picture IMAGE)");
        }
    }

    void want(byte[] picture) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO wanted VALUES (?)")) {
            insert.setBytes(1, picture);
            insert.executeUpdate();
        }
    }

    ResultSet open(String sql) throws SQLException {
        Statement statement = connection.createStatement();
        statement.closeOnCompletion();
        return statement.executeQuery(sql);
    }

    /**
     * Runs queries together, each with a frame's number and a truth value in every row, up to the given frame.
     *
     * @return in how many of those rows the first query's value is true
     */
    long count(List<String> queries, int frames) throws SQLException {
        List<ResultSet> results = new ArrayList<>();
        try {
            for (String sql : queries) {
                results.add(open(sql));
            }
            List<Long> counts = new ArrayList<>();
            for (ResultSet result : results) {
                long count = 0;
                for (long frame = -1; frame < frames - 1 && result.next(); frame = result.getLong(1)) {
                    count += result.getBoolean(2) ? 1 : 0;
                }
                counts.add(count);
            }
            return counts.get(0);
        } finally {
            for (ResultSet result : results) {
                result.close();
            }
        }
    }

    @Override
    public void close() throws SQLException {
        try (connection;
                Statement statement = connection.createStatement()) {
            statement.execute("SHUTDOWN");
        }
    }
}
