package io.felucca.acceptance.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.acceptance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What matching costs, as the number of conditions that it tests, and what bounds it. */
public class PatternCostTest {
    private static final int ROWS = 3000;
    private static final AtomicLong CALLS = new AtomicLong();

    private Connection connection;

    /** Gives back its argument. */
    public static final class Counted {
        public Integer eval(Integer value) {
            CALLS.incrementAndGet();
            return value;
        }
    }

    @BeforeEach
    void open() throws SQLException {
        connection = DriverManager.getConnection("jdbc:felucca:mem:pattern-cost");
        Sql.run(
                connection,
                "CREATE FUNCTION counted AS '" + Counted.class.getName() + "'",
                "CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)");
        CALLS.set(0);
    }

    @AfterEach
    void close() throws SQLException {
        Sql.run(connection, "SHUTDOWN");
        connection.close();
    }

    /** The matches among rows whose v is 1, and then one whose v is 2. */
    private List<String> matches(String pattern) throws SQLException {
        try (Statement query = connection.createStatement()) {
            ResultSet result = query.executeQuery(
                    "SELECT * FROM s MATCH_RECOGNIZE (ORDER BY ts MEASURES COUNT(*) AS n " + pattern + ")");
            String ones =
                    IntStream.range(0, ROWS).mapToObj(i -> "(1, " + i + "), ").collect(Collectors.joining());
            Sql.run(connection, "INSERT INTO s VALUES " + ones + "(2, " + ROWS + ")", "CLOSE STREAM s");
            return Sql.next(result, Integer.MAX_VALUE);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "PATTERN (a+ b) DEFINE b AS counted(a.v) > v;",
                "PATTERN ((a+)+ (a | a a)* b) DEFINE b AS counted(a.v) > v;",
                "PATTERN (a+ b) WITHIN 1 SECOND DEFINE b AS counted(a.v) < v; 1000 +",
                "PATTERN (a+ b) DEFINE a AS SUM(counted(v)) > 0, b AS v = 2; 3001 +"
            })
    void aLongRunCostsAFewTestsForEachRow(String pattern, String match) throws SQLException {
        assertThat(matches(pattern)).isEqualTo(match == null ? List.of() : List.of(match));
        assertThat(CALLS.get()).isBetween((long) ROWS, 10L * ROWS);
    }

    @Test
    void aPatternWithTooManyReadingsFailsQuickly() {
        Sql.assertFails(
                "54", "ways that DEFINE tells apart", () -> matches("PATTERN ((a | b)+ c) DEFINE c AS SUM(a.v) < 0"));
    }

    @Test
    void anAttemptThatNeverEndsMeetsMaxState() throws SQLException {
        Sql.run(connection, "SET max_state = '200 kB'");
        Sql.assertFails("54", "max_state", () -> matches("PATTERN (a+ b) DEFINE b AS v = 3"));
    }

    @Test
    void aParameterCanFollowAQuestionMarkInThePattern() throws SQLException {
        Sql.run(connection, "INSERT INTO s VALUES (1, 1), (2, 2), (3, 3)");
        try (PreparedStatement query = connection.prepareStatement(
                "SELECT n FROM s [HISTORY] MATCH_RECOGNIZE (ORDER BY ts MEASURES SUM(v * ?) AS n PATTERN (a?? b) DEFINE b AS v > ?) WHERE n > ?")) {
            query.setInt(1, 10);
            query.setInt(2, 1);
            query.setInt(3, 0);
            assertThat(Sql.next(query.executeQuery(), 9)).containsExactly("30", "30");
        }
    }
}
