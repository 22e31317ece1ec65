package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.session.Cursor;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What EXPLAIN and EXPLAIN ANALYZE print. */
class ExplainTest extends EngineTest {
    private static final String COUNTS = "SELECT k, COUNT(*) FROM s [ROWS 2] WHERE v > 0 GROUP BY k";

    @BeforeEach
    void createStream() {
        client.run("CREATE STREAM s (k INT, v INT, ts BIGINT, WATERMARK FOR ts)");
    }

    @Test
    void estimatesFollowTheMeasuredRate() {
        String sql = "EXPLAIN SELECT k FROM s [RANGE 10 SECONDS] WHERE v = 1";
        assertThat(client.rows(sql))
                .contains("  Window [RANGE 10 SECONDS]  [rate 100/s, state 1000 rows]")
                .last()
                .asString()
                .startsWith("Not measured yet: s.");
        client.run("INSERT INTO s VALUES (1, 1, 0), (1, 1, 50), (1, 1, 100)");
        assertThat(client.rows(sql))
                .contains("  Window [RANGE 10 SECONDS]  [rate 2/s, state 20 rows]")
                .last()
                .asString()
                .contains("Stream s  [rate 20/s]");
    }

    @Test
    void aFiniteQueryRunsToItsEnd() {
        client.run("CREATE TABLE t (k INT, v INT)", "INSERT INTO t VALUES (1, 1), (1, 2), (2, 3), (2, 4)");
        List<String> lines = analyze("SELECT k, SUM(v) FROM t WHERE MOD(v, 4) > 0 GROUP BY k");
        assertThat(String.join("\n", lines)).contains("[rows in 3, out 2, selectivity 0.667]", "[rows out 4]");
        assertThat(client.error("EXPLAIN ANALYZE SELECT 1 / (v - 1) FROM t")).startsWith("22");
    }

    @Test
    void aQueryOnASourceRunsToItsEnd() {
        client.run("CREATE STREAM n WITH (connector = 'numbers', count = '5000')");
        assertThat(analyze("SELECT v FROM n WHERE v < 50"))
                .anyMatch(line -> line.endsWith("Filter v < 50  [rows in 5000, out 50, selectivity 0.01]"))
                .endsWith("Measured by a run over the whole input: 5000 rows in, 50 out.");
        assertThat(plugin.openReaders).hasValue(0);
    }

    @Test
    void aLiveQueryRunsOverTheHistoryUnlessOneWithItsPlanHasHadRows() {
        client.run("INSERT INTO s VALUES (1, 1, 1), (1, 0, 2), (2, 1, 3)");
        Cursor running = client.open(COUNTS);
        assertThat(analyze(COUNTS))
                .anyMatch(line -> line.endsWith("Window [ROWS 2]  [rows in 3, out 4, selectivity 1.33]"))
                .endsWith("Measured by a run over the retained history: 3 rows in, 3 out.");

        client.run("INSERT INTO s VALUES (1, 1, 4)", "FLUSH");
        assertThat(analyze(COUNTS))
                .anyMatch(line -> line.endsWith("Stream s  [rows out 1]"))
                .endsWith("Measured in query " + running.queryId() + " (running): 1 row in, 1 out.");
        assertThat(client.rows("SELECT COUNT(*) FROM sys.queries")).containsExactly("1");
    }

    @Test
    void aBadRowInTheHistoryIsCountedAndIsNoDeadLetter() {
        client.run("INSERT INTO s VALUES (1, 1, 1), (1, 0, 2)");
        assertThat(analyze("SELECT 1 / v FROM s"))
                .endsWith("Measured by a run over the retained history: 2 rows in, 1 out, 1 left out by errors.");
        assertThat(client.rows("SELECT * FROM sys.dead_letters")).isEmpty();
    }

    @Test
    void theOperatorsOfAWindowedSubqueryAreMeasuredToo() {
        client.run("INSERT INTO s VALUES (1, 1, 1), (1, 2, 2), (1, 3, 11)");
        String sums = "SELECT SUM(v) AS total FROM s [RANGE 10 MILLISECONDS SLIDE 10 MILLISECONDS]";
        assertThat(analyze("SELECT MAX(total) FROM (" + sums + ") [ROWS 5]"))
                .anyMatch(line -> line.matches(".*Report SUM.*\\[rows in 3, out 2.*"))
                .anyMatch(line -> line.matches(".*Subquery as a stream.*\\[rows out 2]"));
    }

    @Test
    void equalPartsOfOneQueryAreShownOnce() {
        String totals = "WITH t AS (SELECT k, SUM(%s) AS total FROM s [ROWS 9] GROUP BY k)"
                + " SELECT a.k, b.k FROM t a JOIN t b ON a.total > b.total";
        assertThat(client.rows("EXPLAIN " + totals.formatted("v")))
                .anyMatch(line -> line.matches(".*Aggregate SUM.*\\[shared with line \\d+: it runs once]"));
        assertThat(client.rows("EXPLAIN " + totals.formatted("v * RAND()")))
                .noneMatch(line -> line.matches(".*(Aggregate|RAND).*shared.*"));
    }

    @Test
    void aNamedQueryIsExplainedAsItRuns() {
        client.run("CREATE MATERIALIZED VIEW counts AS " + COUNTS.replace("COUNT(*)", "COUNT(*) AS n"));
        Cursor twin = client.open(COUNTS + " OPTIONS (changelog = 'retract')");
        client.run("INSERT INTO s VALUES (1, 1, 0), (1, 0, 100)", "FLUSH");
        assertThat(client.rows("EXPLAIN QUERY counts"))
                .anyMatch(line -> line.endsWith("Stream s  [rate 10/s]"))
                .anyMatch(line -> line.matches(".*Aggregate.*shared with query " + twin.queryId() + ".*"));
        assertThat(analyze("QUERY counts"))
                .anyMatch(line -> line.endsWith("Filter v > 0  [rows in 2, out 1, selectivity 0.5]"));
        assertThat(client.rows("EXPLAIN CODE QUERY counts")).contains("// Calculation");
    }

    /** The lines without their times and sizes. */
    private List<String> analyze(String sql) {
        return client.rows("EXPLAIN ANALYZE " + sql).stream()
                .map(line -> line.replaceAll(", time [\\d.]+ ms(, state [\\d.]+ \\w+)?", ""))
                .toList();
    }
}
