package io.felucca.acceptance.video;

import io.felucca.acceptance.Sql;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A database and a folder for each test. */
@Timeout(60)
abstract class Studio {
    @TempDir
    Path folder;

    Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection("jdbc:felucca:mem:" + UUID.randomUUID());
    }

    @AfterEach
    void shutDown() throws SQLException {
        try (Connection closing = connection) {
            Sql.run(closing, "SHUTDOWN");
        }
    }

    void run(String... statements) throws SQLException {
        Sql.run(connection, statements);
    }

    List<String> rows(String sql) throws SQLException {
        return Sql.rows(connection, sql);
    }

    ResultSet open(String sql) throws SQLException {
        return connection.createStatement().executeQuery(sql);
    }

    /** The first column of every row. */
    <T> List<T> column(String sql, Class<T> type) throws SQLException {
        List<T> values = new ArrayList<>();
        try (ResultSet result = open(sql)) {
            while (result.next()) {
                values.add(result.getObject(1, type));
            }
        }
        return values;
    }

    void createStream(String name, Object path) throws SQLException {
        run("CREATE STREAM " + name + " WITH (connector = 'video', path = " + literal(path) + ")");
    }

    static String video(Path file) {
        return "VIDEO_FILE(" + literal(file) + ")";
    }

    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    /** The mean difference of two pictures' samples, in levels. */
    static double difference(BufferedImage a, BufferedImage b) {
        double sum = 0;
        for (int y = 0; y < a.getHeight(); y++) {
            for (int x = 0; x < a.getWidth(); x++) {
                for (int shift = 0; shift < 24; shift += 8) {
                    sum += Math.abs(((a.getRGB(x, y) >> shift) & 0xFF) - ((b.getRGB(x, y) >> shift) & 0xFF));
                }
            }
        }
        return sum / (3.0 * a.getWidth() * a.getHeight());
    }
}
