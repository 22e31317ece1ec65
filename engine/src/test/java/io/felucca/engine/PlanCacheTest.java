package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.session.Cursor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query of a known shape means what it would if it were the first. */
class PlanCacheTest extends EngineTest {
    @BeforeEach
    void createStream() {
        client.run("CREATE STREAM s (k INT, d DOUBLE, r REAL, m DECIMAL(4, 1), t VARCHAR(3), ts TIMESTAMP,"
                + " WATERMARK FOR ts)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT k FROM s WHERE k = %s                          | 1     | 2
            SELECT k FROM s WHERE k > %s                          | 1     | 1.5
            SELECT k FROM s WHERE k < %s                          | 1     | 9999999999
            SELECT k FROM s WHERE %s <= d                         | 1     | -0.5
            SELECT k FROM s WHERE r IN (%s, 7)                    | 1     | 0.1
            SELECT k FROM s WHERE m = %s                          | 1     | 2.54
            SELECT k FROM s WHERE m BETWEEN %s AND 3              | 1     | 2.50
            SELECT k FROM s WHERE t = %s                          | 'a'   | 'it''s too long'
            SELECT k FROM s WHERE t IN ('b', %s)                  | 'a'   | '☃'
            SELECT k FROM s WHERE t = %s                          | 'a'   | 1
            SELECT k FROM s WHERE k = %s                          | 1     | '2'
            SELECT k FROM s WHERE ts > %s                         | 0     | 1001
            SELECT k FROM s WHERE ts > TIMESTAMP %s               | '2000-01-01 00:00:00' | '1970-01-01 00:00:01.001'
            SELECT k FROM s WHERE 1 = %s                          | 2     | 1
            SELECT k FROM s WHERE k > %s AND 6 / (k - 1) > 0      | 1     | 0
            SELECT k > %s FROM s WHERE k > 0                      | 1     | 2
            SELECT (SELECT 1 WHERE 1 = %s) FROM s                 | 1     | 2
            SELECT SUM(k) FROM s [ROWS 2] HAVING SUM(k) > %s      | 1     | 4
            SELECT SUM(k) FROM s [RANGE 1 SECOND SLIDE 1 SECOND] WHERE k > %s | 0 | 1
            SELECT k FROM (SELECT k, ROW_NUMBER() OVER (ORDER BY k DESC) n FROM s [ROWS 3]) WHERE n <= %s | 1 | 2
            """)
    void otherLiteralsGiveWhatTheyGiveUncached(String shape, String first, String second) {
        Client.failure(() -> client.open(shape.formatted(first)).close());
        String cached = outcome(shape.formatted(second));
        client.run("DROP STREAM s CASCADE");
        createStream();
        assertThat(cached).isEqualTo(outcome(shape.formatted(second)));
    }

    /** Validation makes the list of columns, so queries that have one list were validated once. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, d FROM s WHERE k = %d AND d > 0.5",
                "SELECT k FROM s WHERE t IN ('a', 't%d') OR m BETWEEN -1 AND 2",
                "SELECT k FROM s WHERE ts >= TIMESTAMP '200%d-01-01 00:00:00'",
                "SELECT t, AVG(d) FROM s [RANGE 1 MINUTE] WHERE k < 9 GROUP BY t HAVING COUNT(*) > %d",
                "SELECT COUNT(*) FROM s [RANGE 1 MINUTE SLIDE 1 MINUTE] WHERE k = %d",
                "SELECT a.k FROM s [ROWS 3] a JOIN s [ROWS 3] b ON a.k = b.k WHERE a.d > %d"
            })
    void aKnownShapeIsNotValidatedAgain(String shape) {
        client.open(shape.formatted(1));
        Cursor second = client.open(shape.formatted(2));
        try (Client other = connect("mem:test", Map.of())) {
            assertThat(other.open(shape.formatted(3)).fields()).isSameAs(second.fields());
        }
    }

    @Test
    void explainShowsTheQuerysOwnLiterals() {
        client.open("SELECT k FROM s WHERE k = 1 AND t < 'a'");
        assertThat(client.rows("EXPLAIN SELECT k FROM s WHERE k = 44 AND t < 'g'")
                        .toString())
                .contains("k = 44", "< 'g'");
    }

    @Test
    void followsTheCatalogAndTheSettings() {
        String sql = "SELECT COUNT(*) FROM s [ROWS 5] WHERE k > ";
        client.open(sql + 1).close();
        client.open(sql + 2).close();
        client.run("SET changelog = 'retract'");
        assertThat(outcome(sql + 2)).endsWith("[0 +@NULL, 0 -@1002, 1 +@1002]");
        client.run("DROP STREAM s CASCADE", "CREATE STREAM s (other INT)");
        assertThat(client.error(sql + 2)).startsWith("42");
    }

    /** The columns and the rows, or the error. */
    private String outcome(String sql) {
        StringBuilder text = new StringBuilder();
        String failure = Client.failure(() -> {
            try (Cursor cursor = client.open(sql)) {
                client.run(
                        "INSERT INTO s VALUES (1, -1, 0.1, 2.5, '1', 1000), (2, 0, 7, 0, '☃', 1001),"
                                + " (3, NULL, NULL, NULL, NULL, 1002)",
                        "ADVANCE STREAM s TO 2000");
                text.append(List.of(cursor.fields(), cursor.keyColumns())).append(client.flushed(cursor));
            }
        });
        return failure + text;
    }
}
