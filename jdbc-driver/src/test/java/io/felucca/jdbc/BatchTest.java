package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest extends DatabaseTest {
    /** Any order of sets, adds, clears and executes gives the rows that JDBC's rules give. */
    @Test
    void valuesPersistUntilTheyAreSetAgain() throws SQLException {
        run("CREATE STREAM s (a INT, b VARCHAR)");
        ResultSet result = query("SELECT a, b FROM s");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO s VALUES (?, ?)");
        List<String> expected = new ArrayList<>();
        List<String> added = new ArrayList<>();
        Integer a = null;
        String b = null;
        insert.setObject(1, null);
        insert.setString(2, null);
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            int choice = random.nextInt(100);
            if (choice < 25) {
                a = choice < 5 ? null : i;
                insert.setObject(1, a);
            } else if (choice < 50) {
                b = choice < 30 ? null : "b" + i;
                insert.setString(2, b);
            } else if (choice < 55) {
                insert.clearParameters();
                assertState("07001", insert::addBatch);
                a = -i;
                insert.setInt(1, a);
                insert.setString(2, b);
            } else if (choice < 94) {
                insert.addBatch();
                added.add(a + "|" + b);
            } else if (choice < 97) {
                insert.executeUpdate();
                expected.add(a + "|" + b);
            } else if (choice < 99) {
                assertThat(insert.executeBatch()).hasSameSizeAs(added);
                expected.addAll(added);
                added.clear();
            } else {
                insert.clearBatch();
                added.clear();
            }
        }
        run("CLOSE STREAM s");
        assertThat(rows(result, "a", "b")).isEqualTo(expected);
    }

    @Test
    void aFailedSetterLeavesNoValue() throws SQLException {
        run("CREATE TABLE t (a TINYINT, b VARCHAR(2))");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
        insert.setInt(1, 1);
        assertState("07001", insert::addBatch);
        insert.setString(2, "\uD83D\uDE00\uD83D\uDE00");
        insert.addBatch();
        assertState("22003", () -> insert.setInt(1, 128)).hasMessageContaining("parameter 1");
        assertState("07001", insert::addBatch);
        assertState("22001", () -> insert.setString(2, "abc"));
        assertState("07009", () -> insert.setInt(3, 1));
        assertState("07009", () -> insert.setInt(0, 1));
        assertThat(insert.executeLargeBatch()).containsExactly(1);
        assertThat(rows("SELECT a FROM t")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TABLE", "STREAM"})
    void aFailedBatchLeavesNothing(String kind) throws SQLException {
        run("CREATE " + kind + " t (a INT NOT NULL)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        for (Integer value : new Integer[] {1, null, 3}) {
            insert.setObject(1, value);
            insert.addBatch();
        }
        BatchUpdateException failure =
                (BatchUpdateException) assertState("23", insert::executeBatch).actual();
        assertThat(failure.getUpdateCounts()).hasSize(3).containsOnly(Statement.EXECUTE_FAILED);
        assertThat(insert.executeBatch()).isEmpty();
        assertThat(rows("SELECT a FROM t" + (kind.equals("STREAM") ? " [HISTORY]" : "")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBatchOfTextsIsAllOrNothing(boolean autoCommit) throws SQLException {
        run("CREATE TABLE t (k INT PRIMARY KEY)", "CREATE STREAM s (v INT)");
        connection.setAutoCommit(autoCommit);
        Statement statement = connection.createStatement();
        statement.addBatch("INSERT INTO t VALUES (1), (2)");
        statement.addBatch("INSERT INTO s VALUES (1)");
        assertThat(statement.executeBatch()).containsExactly(2, 1);

        statement.addBatch("INSERT INTO t VALUES (3)");
        statement.addBatch("INSERT INTO s VALUES (2)");
        statement.addBatch("INSERT INTO t VALUES (1)");
        assertState("23", statement::executeBatch).hasMessageStartingWith("statement 3 of the batch");
        connection.setAutoCommit(true);
        assertThat(rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2");
        assertThat(rows("SELECT v FROM s [HISTORY]")).containsExactly("1");
    }

    @Test
    void aValueIsRoundedIntoAColumnButNotIntoACondition() throws SQLException {
        run("CREATE TABLE t (k INT)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        insert.setDouble(1, 1.5);
        insert.executeUpdate();
        assertThat(rows("SELECT k FROM t")).containsExactly("2");

        PreparedStatement delete = connection.prepareStatement("DELETE FROM t WHERE k = ?");
        assertState("22018", () -> delete.setDouble(1, 1.5));
        delete.setDouble(1, 2.0);
        assertThat(delete.executeUpdate()).isEqualTo(1);
    }

    @Test
    void aFailedBatchOfTextsCountsTheStatementsThatStand() throws SQLException {
        Statement statement = connection.createStatement();
        statement.addBatch("CREATE TABLE t (k INT PRIMARY KEY)");
        statement.addBatch("INSERT INTO t VALUES (1), (2)");
        statement.addBatch("CREATE INDEX i ON t (k)");
        statement.addBatch("INSERT INTO t VALUES (3)");
        statement.addBatch("INSERT INTO t VALUES (1)");
        BatchUpdateException failure = (BatchUpdateException)
                assertState("23", statement::executeBatch).actual();
        assertThat(failure.getUpdateCounts())
                .containsExactly(0, 2, 0, Statement.EXECUTE_FAILED, Statement.EXECUTE_FAILED);
        assertThat(rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2");
    }

    @Test
    void generatedKeysAreRefusedRatherThanEmpty() throws SQLException {
        run("CREATE TABLE t (id INT GENERATED ALWAYS AS IDENTITY, v INT)");
        PreparedStatement insert =
                connection.prepareStatement("INSERT INTO t (v) VALUES (1)", PreparedStatement.RETURN_GENERATED_KEYS);
        assertThat(insert.executeUpdate()).isEqualTo(1);
        assertState("0A000", insert::getGeneratedKeys);
    }
}
