package io.felucca.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;

/**
 * Raises an alert when a quote has stayed under a limit for ten minutes, and lifts it when the quote recovers. The alert
 * comes on time even if no further quote does.
 *
 * <pre>
 * QuoteAlert               simulates two shares, with a limit of 1
 * QuoteAlert FILE [LIMIT]  reads a CSV file with the columns sym, price and ts, at most a minute out of order
 * </pre>
 */
public final class QuoteAlert {
    private static final String QUOTES =
            "CREATE STREAM quotes (sym VARCHAR, price DOUBLE, ts TIMESTAMP, WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)";

    private QuoteAlert() {}

    public static void main(String[] arguments) throws SQLException {
        double limit = arguments.length > 1 ? Double.parseDouble(arguments[1]) : 1;
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:quotes");
                Statement statement = connection.createStatement()) {
            statement.execute(
                    arguments.length == 0
                            ? QUOTES
                            : QUOTES + " WITH (connector = 'file', path = " + statement.enquoteLiteral(arguments[0])
                                    + ")");
            PreparedStatement query =
                    connection.prepareStatement("SELECT sym FROM quotes WINDOW (price < ?) KEY (sym) FOR 10 MINUTES");
            query.setDouble(1, limit);
            ResultSet alerts = query.executeQuery();

            if (arguments.length == 0) {
                // ACME stays low from 9:02. BOLT dips twice, but never for ten minutes.
                statement.execute("""
                        INSERT INTO quotes VALUES
                          ('BOLT', 0.95, '2025-03-07 09:00:00'), ('ACME', 0.98, '2025-03-07 09:02:00'),
                          ('ACME', 0.91, '2025-03-07 09:06:00'), ('BOLT', 1.02, '2025-03-07 09:09:00'),
                          ('BOLT', 0.99, '2025-03-07 09:11:00'), ('BOLT', 1.10, '2025-03-07 09:20:00'),
                          ('ACME', 1.04, '2025-03-07 09:25:00')""");
                statement.execute("CLOSE STREAM quotes");
            }

            while (alerts.next()) {
                String news = alerts.getString("_op").equals("+")
                        ? " has been under " + limit + " for ten minutes"
                        : " has recovered";
                System.out.println(
                        Instant.ofEpochMilli(alerts.getLong("_time")) + " " + alerts.getString("sym") + news);
            }
            if (alerts.getWarnings() != null) {
                System.err.println(alerts.getWarnings().getMessage());
            }
            statement.execute("SHUTDOWN");
        }
    }
}
