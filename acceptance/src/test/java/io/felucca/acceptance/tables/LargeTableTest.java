package io.felucca.acceptance.tables;

import static io.felucca.acceptance.Sql.assertFails;
import static io.felucca.acceptance.Sql.next;
import static io.felucca.acceptance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lookups in a table that is too large for a query's max_state. */
class LargeTableTest {
    private static final int ROWS = 6000;
    private static final String ITEMS = "CREATE TABLE items (id INT PRIMARY KEY, label VARCHAR(20), shelf INT)";

    private static Connection open(String store) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:felucca:mem:large;max_state=300 KB;store=" + store);
        run(connection, "CREATE STREAM scans (id BIGINT, label VARCHAR, ts BIGINT, WATERMARK FOR ts)");
        return connection;
    }

    private static void fill(Connection connection) throws SQLException {
        run(connection, ITEMS);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO items VALUES (?, ?, ?)")) {
            for (int id = 0; id < ROWS; id++) {
                insert.setInt(1, id);
                insert.setString(2, "item " + id / 2);
                insert.setInt(3, id % 3);
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void aLookupByAnIndexReadsTheStore(String store) throws SQLException {
        try (Connection connection = open(store)) {
            fill(connection);
            run(connection, "CREATE INDEX by_label ON items (label)");
            ResultSet byId = connection
                    .createStatement()
                    .executeQuery("SELECT s.id, i.label FROM scans s LEFT JOIN items i ON s.id = i.id AND i.shelf < 2");
            ResultSet byLabel = connection
                    .createStatement()
                    .executeQuery("SELECT i.id FROM scans s JOIN items i ON s.label = i.label");

            run(connection, "INSERT INTO scans VALUES (4, 'item 3', 1), (4, NULL, 2), (5, 'ITEM 3', 3)");
            run(
                    connection,
                    "INSERT INTO scans VALUES (NULL, 'a label too long for the column', 4), (9999999999, '', 5)");
            assertThat(next(byId, 5))
                    .containsExactly("4 item 2 +", "4 item 2 +", "5 null +", "null null +", "9999999999 null +");
            assertThat(byId.getWarnings().getMessage()).contains("items is too large");

            run(connection, "FLUSH", "UPDATE items SET label = 'item 3' WHERE id = 4");
            run(connection, "INSERT INTO scans VALUES (4, 'item 3', 6)", "CLOSE STREAM scans");
            assertThat(next(byId, 9)).containsExactly("4 item 3 +");
            assertThat(next(byLabel, 9)).containsExactlyInAnyOrder("6 +", "7 +", "4 +", "6 +", "7 +");
            run(connection, "SHUTDOWN");
        }
    }

    @Test
    void aSubqueryByAnIndexReadsTheStore() throws SQLException {
        try (Connection connection = open("h2")) {
            fill(connection);
            ResultSet labels = connection
                    .createStatement()
                    .executeQuery("SELECT id, (SELECT label FROM items i WHERE i.id = s.id) FROM scans s"
                            + " WHERE NOT EXISTS (SELECT 1 FROM items i WHERE i.id = s.id + 1 AND shelf = 0)");
            run(
                    connection,
                    "INSERT INTO scans (id, ts) VALUES (4, 1), (5, 2), (NULL, 3), (-7, 4)",
                    "CLOSE STREAM scans");
            assertThat(next(labels, 9)).containsExactly("4 item 2 +", "null null +", "-7 null +");
            run(connection, "SHUTDOWN");
        }
    }

    @Test
    void everyRowOfAnOutsideTableCanBeLookedUpWithinMaxState() throws SQLException {
        try (Connection outside = DriverManager.getConnection("jdbc:h2:mem:large");
                Connection connection = open("h2")) {
            fill(outside);
            run(connection, "CREATE SCHEMA shop FROM JDBC 'jdbc:h2:mem:large' WITH (refresh = 'off')");
            ResultSet labels = connection
                    .createStatement()
                    .executeQuery("SELECT i.label FROM scans s JOIN shop.items i ON s.id = i.id");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO scans VALUES (?, NULL, 0)")) {
                for (int id = 0; id < ROWS; id++) {
                    insert.setInt(1, id);
                    insert.executeUpdate();
                    if (id % 100 == 0) {
                        run(connection, "FLUSH");
                    }
                }
            }
            List<String> expected = IntStream.range(0, ROWS)
                    .mapToObj(id -> "item " + id / 2 + " +")
                    .toList();
            assertThat(next(labels, ROWS)).isEqualTo(expected);
            run(connection, "SHUTDOWN");
        }
    }

    @Test
    void anyOtherJoinIsRefused() throws SQLException {
        try (Connection connection = open("h2")) {
            fill(connection);
            for (String from : List.of(
                    "scans s JOIN items i ON s.label = i.label", "scans s [ROWS 5] JOIN items i ON s.id = i.id")) {
                assertFails("54000", "index", () -> run(connection, "SELECT i.id FROM " + from));
            }
            run(connection, "SHUTDOWN");
        }
    }
}
