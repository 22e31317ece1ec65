package io.felucca.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What does each order cost? An order meets the price table as it stands when the order arrives. */
public final class TableJoin {
    private TableJoin() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:shop");
                Statement statement = connection.createStatement();
                Statement query = connection.createStatement()) {
            statement.execute("CREATE TABLE prices (item VARCHAR(20) PRIMARY KEY, price DECIMAL(6, 2))");
            statement.execute("INSERT INTO prices VALUES ('rope', 4.50), ('sail', 120.00)");
            statement.execute("CREATE STREAM orders (item VARCHAR, quantity INT)");

            ResultSet totals = query.executeQuery(
                    "SELECT o.item, o.quantity * p.price AS total FROM orders o JOIN prices p ON o.item = p.item");

            statement.execute("INSERT INTO orders VALUES ('rope', 2), ('sail', 1), ('anchor', 1)");
            statement.execute("UPDATE prices SET price = 5.00 WHERE item = 'rope'");
            statement.execute("INSERT INTO orders VALUES ('rope', 2)");
            statement.execute("CLOSE STREAM orders");

            while (totals.next()) {
                System.out.println(totals.getString("item") + " " + totals.getBigDecimal("total"));
            }
        }
    }
}
