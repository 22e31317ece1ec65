package io.felucca.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;

/**
 * Watches card payments for two signs of fraud: spending past a card's hourly limit, and tiny trial payments that a large
 * one follows. Each rule is a view, and one query reads both.
 *
 * <pre>
 * TransactionMonitor       simulates three cards
 * TransactionMonitor FILE  reads a CSV file with the columns card, amount and ts, at most a minute out of order
 * </pre>
 */
public final class TransactionMonitor {
    private static final String PAYMENTS = """
            CREATE STREAM payments (card VARCHAR, amount DECIMAL(12, 2), ts TIMESTAMP,
                                    WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE)""";

    private TransactionMonitor() {}

    public static void main(String[] files) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:payments");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute(
                    files.length == 0
                            ? PAYMENTS
                            : PAYMENTS + " WITH (connector = 'file', path = " + statement.enquoteLiteral(files[0])
                                    + ")");
            statement.execute("CREATE TABLE limits (card VARCHAR PRIMARY KEY, hourly DECIMAL(12, 2))");
            statement.execute("INSERT INTO limits VALUES ('gold', 5000)");
            statement.execute("SET CONTEXT usual_limit = 1000");
            statement.execute("""
                    CREATE VIEW overspent AS
                    SELECT p.card
                    FROM payments [RANGE 1 HOUR] p LEFT JOIN limits l ON p.card = l.card
                    GROUP BY p.card, l.hourly
                    HAVING SUM(p.amount) > COALESCE(l.hourly, CONTEXT('usual_limit'))""");
            statement.execute("""
                    CREATE VIEW tried AS
                    SELECT * FROM payments MATCH_RECOGNIZE (
                      PARTITION BY card ORDER BY ts
                      MEASURES large.amount AS amount
                      PATTERN (tiny{2,} large) WITHIN INTERVAL '10' MINUTE
                      DEFINE tiny AS tiny.amount < 2, large AS large.amount > 200)""");
            ResultSet alerts = query.executeQuery("""
                    SELECT card, 'is over its hourly limit' AS reason FROM overspent
                    UNION ALL
                    SELECT card, 'paid ' || CAST(amount AS VARCHAR) || ' after tiny trials' FROM tried""");

            if (files.length == 0) {
                statement.execute("""
                        INSERT INTO payments VALUES
                          ('blue', 600, '2025-03-07 12:00:00'), ('gold', 2400, '2025-03-07 12:05:00'),
                          ('red', 0.99, '2025-03-07 12:10:00'), ('red', 1.49, '2025-03-07 12:11:00'),
                          ('red', 750, '2025-03-07 12:13:00'), ('blue', 550, '2025-03-07 12:40:00'),
                          ('gold', 1900, '2025-03-07 12:50:00'), ('blue', 20, '2025-03-07 13:30:00')""");
                statement.execute("CLOSE STREAM payments");
            }

            while (alerts.next()) {
                System.out.println(Instant.ofEpochMilli(alerts.getLong("_time"))
                        + (alerts.getString("_op").equals("+") ? " alert: " : " lifted: ")
                        + alerts.getString("card") + " " + alerts.getString("reason"));
            }
            if (alerts.getWarnings() != null) {
                System.err.println(alerts.getWarnings().getMessage());
            }
            statement.execute("SHUTDOWN");
        }
    }
}
