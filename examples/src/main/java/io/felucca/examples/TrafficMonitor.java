package io.felucca.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;

/**
 * On which routes are two or more buses stuck right now? A bus is stuck once it has crawled for five minutes, and until
 * it speeds up or is silent for more than ten.
 *
 * <pre>
 * TrafficMonitor       simulates a jam
 * TrafficMonitor FILE  reads a CSV file with the columns vehicle_id, route_id, speed and timestamp
 * </pre>
 *
 * The file's rows may be up to a day out of order. Times are printed in UTC.
 */
public final class TrafficMonitor {
    private static final String BUSES = """
            CREATE STREAM buses (vehicle_id VARCHAR, route_id VARCHAR, speed DOUBLE, timestamp TIMESTAMP,
                                 WATERMARK FOR timestamp AS timestamp - INTERVAL '1' DAY)""";

    private TrafficMonitor() {}

    public static void main(String[] files) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:traffic");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute(
                    files.length == 0
                            ? BUSES
                            : BUSES + " WITH (connector = 'file', path = " + statement.enquoteLiteral(files[0]) + ")");
            statement.execute("""
                    CREATE VIEW stuck AS
                    SELECT vehicle_id, route_id
                    FROM buses WINDOW (speed < 3 AND timestamp >= NOW() - INTERVAL '10' MINUTE)
                               KEY (vehicle_id) FOR 5 MINUTES""");
            ResultSet jams = query.executeQuery(
                    "SELECT route_id, COUNT(*) AS buses FROM stuck GROUP BY route_id HAVING COUNT(*) >= 2");

            if (files.length == 0) {
                simulate(connection);
                statement.execute("CLOSE STREAM buses");
            }

            while (jams.next()) {
                String news =
                        jams.getString("_op").equals("-") ? "is clear" : "has " + jams.getInt("buses") + " buses stuck";
                System.out.println(Instant.ofEpochMilli(jams.getLong("_time")) + " route " + jams.getString("route_id")
                        + " " + news);
            }
            if (jams.getWarnings() != null) {
                System.err.println(jams.getWarnings().getMessage());
            }
            statement.execute("SHUTDOWN");
        }
    }

    /** Three buses on each of two routes report every minute. Those of route 7 meet a queue one after another. */
    private static void simulate(Connection connection) throws SQLException {
        Instant start = Instant.parse("2025-03-07T08:00:00Z");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO buses VALUES (?, ?, ?, ?)")) {
            for (int minute = 0; minute < 40; minute++) {
                for (int bus = 0; bus < 6; bus++) {
                    boolean queues = bus < 3 && minute >= 5 + 3 * bus && minute < 25 + bus;
                    boolean atStop = (minute + bus) % 4 == 0;
                    insert.setString(1, "bus " + bus);
                    insert.setString(2, bus < 3 ? "7" : "20");
                    insert.setDouble(3, queues || atStop ? 1 : 18);
                    insert.setObject(4, start.plusSeconds(60L * minute));
                    insert.addBatch();
                }
            }
            insert.executeBatch();
        }
    }
}
