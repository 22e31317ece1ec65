package io.felucca.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Which machines are too hot right now? A machine enters the answer (+), changes in it (u) and leaves it (-). */
public final class PredicateWindow {
    private PredicateWindow() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:machines");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE STREAM readings (machine VARCHAR, celsius INT)");

            // This returns at once. The result reports what happens from now on.
            ResultSet hot =
                    query.executeQuery("SELECT machine, celsius FROM readings WINDOW (celsius > 90) KEY (machine)");

            String[] machines = {"press", "lathe", "kiln", "press", "kiln"};
            int[] temperatures = {95, 60, 99, 97, 80};
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO readings VALUES (?, ?)")) {
                for (int i = 0; i < machines.length; i++) {
                    insert.setString(1, machines[i]);
                    insert.setInt(2, temperatures[i]);
                    insert.addBatch();
                }
                insert.executeBatch();
            }

            // While the stream is open, next() waits for more.
            statement.execute("CLOSE STREAM readings");
            while (hot.next()) {
                System.out.println(hot.getString("_op") + " " + hot.getString("machine") + " " + hot.getInt("celsius"));
            }
        }
    }
}
