package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryParametersTest extends DatabaseTest {
    @BeforeEach
    void createTable() throws SQLException {
        run("CREATE TABLE t (k INT PRIMARY KEY, day DATE)");
        run("INSERT INTO t VALUES (1, '2020-01-01'), (2, '2020-01-02')");
    }

    private List<String> select(String sql, Object... values) throws SQLException {
        PreparedStatement select = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            select.setObject(i + 1, values[i]);
        }
        return rows(select.executeQuery());
    }

    @Test
    void aValueThatDoesNotFitItsNeighbourKeepsItsOwnType() throws SQLException {
        assertThat(select("SELECT k FROM t WHERE k > ?", 1.5)).containsExactly("2");
        assertThat(select("SELECT k FROM t WHERE k = ?", new BigDecimal("1.5"))).isEmpty();
        assertThat(select("SELECT COUNT(*) FROM t WHERE k < ?", 5_000_000_000L)).containsExactly("2");
        assertThat(select("SELECT k FROM t WHERE day < ?", Instant.parse("2020-01-01T12:00:00Z")))
                .containsExactly("1");
        assertState("22018", () -> select("SELECT k FROM t LIMIT ?", 1.5));
    }

    @Test
    void eachExecutionHasTheTypeOfTheLatestValue() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT k / ? FROM t WHERE k = 1");
        select.setDouble(1, 2.0);
        assertThat(rows(select.executeQuery())).containsExactly("0.5");
        assertThat(rows(select.executeQuery())).containsExactly("0.5");
        select.setDouble(1, 4.0);
        select.setInt(1, 2);
        assertThat(rows(select.executeQuery())).containsExactly("0");
        select.setDouble(1, 4.0);
        select.setObject(1, null);
        ResultSet result = select.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat(result.getObject(1)).isNull();
        select.setDouble(1, 4.0);
        select.clearParameters();
        assertState("07001", select::executeQuery);
    }

    @Test
    void aContinuousQueryComparesWithAFraction() throws SQLException {
        run("CREATE STREAM s (id INT, temp INT)");
        PreparedStatement select = connection.prepareStatement("SELECT id FROM s WINDOW (temp > ?) KEY (id)");
        select.setDouble(1, 90.5);
        ResultSet hot = select.executeQuery();
        run("INSERT INTO s VALUES (1, 90), (2, 91)");
        run("CLOSE STREAM s");
        assertThat(hot.next()).isTrue();
        assertThat(hot.getInt(1)).isEqualTo(2);
        assertThat(hot.next()).isFalse();
    }

    @Test
    void aBoundOnARankThatIsNullOrNegativeKeepsNoRow() throws SQLException {
        run("CREATE STREAM s (v INT)");
        String first = "SELECT v FROM (SELECT v, ROW_NUMBER() OVER (ORDER BY v) AS rn FROM s [ROWS 9]) WHERE rn <= ?";
        List<ResultSet> results = new ArrayList<>();
        for (Integer last : Arrays.asList(null, -1, 1)) {
            PreparedStatement select = connection.prepareStatement(first);
            select.setObject(1, last);
            results.add(select.executeQuery());
        }
        run("INSERT INTO s VALUES (1), (2)");
        run("CLOSE STREAM s");

        assertThat(rows(results.get(0))).isEmpty();
        assertThat(rows(results.get(1))).isEmpty();
        assertThat(rows(results.get(2))).hasSize(1);
    }

    @Test
    void whereNothingShowsATypeTheValueGivesIt() throws SQLException {
        assertThat(select("SELECT ?", "x")).containsExactly("x");
        assertThat(select("SELECT ?", LocalDate.of(2020, 1, 2))).containsExactly("2020-01-02");
        assertThat(select("SELECT ? + ?", 1, 2)).containsExactly("3");
        assertThat(select("SELECT -?", 1.5)).containsExactly("-1.5");
        assertThat(select("SELECT a FROM (VALUES (?), (?)) v(a) ORDER BY a", 10, 9))
                .containsExactly("9", "10");
    }

    @Test
    void rowsAreTypedFieldByField() throws SQLException {
        assertThat(select("SELECT a + 1 FROM (VALUES (?, 'x'), (2, ?)) v(a, b) WHERE b = 'x'", 5, "y"))
                .containsExactly("6");
        assertThat(select("SELECT k FROM t WHERE (k, day) IN ((?, ?), (?, ?))", 1, "2020-01-02", 2, "2020-01-02"))
                .containsExactly("2");
    }
}
