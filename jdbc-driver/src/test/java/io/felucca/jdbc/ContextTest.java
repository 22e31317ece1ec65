package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContextTest extends DatabaseTest {
    @Test
    void aParameterGivesANewContextItsType() throws SQLException {
        try (PreparedStatement set = connection.prepareStatement("SET CONTEXT top = ?")) {
            set.setNull(1, Types.INTEGER);
            assertState("42", set::executeUpdate);
            set.setDouble(1, 2);
            set.executeUpdate();
            set.setInt(1, 3);
            set.execute();
        }
        ResultSet half = query("SELECT CONTEXT('top') / 2");
        assertThat(half.getMetaData().getColumnType(1)).isEqualTo(Types.DOUBLE);
        assertThat(rows(half)).containsExactly("1.5");
    }

    @Test
    void eachValueOfABatchIsAStepForEveryConnection() throws SQLException {
        run("SET CONTEXT top = 1");
        ResultSet values = query("SELECT STREAM CONTEXT('top') AS top LIMIT 5");
        try (Connection other = DriverManager.getConnection(url);
                PreparedStatement set = other.prepareStatement("SET CONTEXT TOP = ?")) {
            other.setAutoCommit(false);
            for (int value = 2; value <= 3; value++) {
                set.setInt(1, value);
                set.addBatch();
            }
            set.executeBatch();
            other.rollback();
            assertState("22", () -> set.setDouble(1, 0.5));
        }
        assertThat(rows(values, "top", "_op")).containsExactly("1|+", "1|-", "2|+", "2|-", "3|+");
    }

    @Test
    void queriesOfOneShapeReadTheirOwnContexts() throws SQLException {
        run(
                "CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)",
                "SET CONTEXT a = 1",
                "SET CONTEXT b = 2",
                "SET CONTEXT c = 3");
        List<ResultSet> results = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            results.add(query("SELECT COUNT(*) AS n FROM s [ROWS 9] WHERE v > CONTEXT('" + name + "')"));
        }
        run("INSERT INTO s VALUES (2, 1), (3, 2)", "CLOSE STREAM s");
        assertThat(rows(results.get(0), "n")).containsExactly("0", "1", "2");
        assertThat(rows(results.get(1), "n")).containsExactly("0", "1");
        assertThat(rows(results.get(2), "n")).containsExactly("0");
    }

    @Test
    void aFileDatabaseKeepsContextsForItsViews(@TempDir Path folder) throws SQLException {
        String file = "jdbc:felucca:file:" + folder;
        try (Connection first = DriverManager.getConnection(file);
                Statement statement = first.createStatement()) {
            statement.execute("SET CONTEXT rate = 0.5");
            statement.execute("SET CONTEXT names = ARRAY['a', 'é']");
            statement.execute("CREATE MATERIALIZED VIEW doubled AS SELECT CAST(2 * CONTEXT('rate') AS INT) AS v");
            statement.execute("SET CONTEXT rate = 10.5");
            statement.execute("SHUTDOWN");
        }
        try (Connection second = DriverManager.getConnection(file);
                Statement statement = second.createStatement()) {
            assertThat(rows(statement.executeQuery("SELECT v, CONTEXT('names')[2] FROM doubled")))
                    .containsExactly("21|é");
            assertState("22", () -> statement.execute("SET CONTEXT rate = 'high'"));
            statement.execute("SHUTDOWN");
        }
    }
}
