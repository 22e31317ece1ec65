package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import io.felucca.session.Outcome;
import io.felucca.session.Prepared;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which queries share a stream's predicate index and window store, and how they follow its clock. */
class SharedStreamTest extends EngineTest {
    @BeforeEach
    void createStreams() {
        client.run(
                "CREATE STREAM s (k INT, v DOUBLE, t VARCHAR, ts BIGINT, WATERMARK FOR ts) WITH (idle_timeout = '1 second')",
                "CREATE STREAM stamped (k INT)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT t FROM s WHERE v > 1 AND k IN (1, 2)                               | k, v
            SELECT k FROM s WHERE t BETWEEN 'a' AND 'b' AND k + 1 > 2                 | t
            SELECT k FROM s WHERE (k = 1 AND v > 1) OR k > 5                          | k
            SELECT k FROM s WHERE ROWTIME > TIMESTAMP '2020-01-01 00:00:00'           | ROWTIME
            SELECT t, SUM(v) FROM s [RANGE 1 HOUR] WHERE k = 1 GROUP BY t             | k
            SELECT t, SUM(v) FROM s [RANGE 1 HOUR SLIDE 1 HOUR] WHERE k = 1 GROUP BY t | k
            SELECT k FROM s WHERE k = 1 UNION ALL SELECT k FROM s WHERE k > 7         | k
            SELECT k FROM s WHERE k = 1 UNION ALL SELECT k FROM s                     |
            SELECT k FROM s WHERE k = 1 OR v > 1                                      |
            SELECT k FROM s WHERE 1 / v > 1 OR k = 1                                  |
            SELECT k FROM s [ROWS 5] WHERE k = 1                                      |
            SELECT RSTREAM(k) FROM s [RANGE 1 HOUR] WHERE k = 1                       |
            SELECT SUM(v) FROM s [RANGE 1 HOUR SLIDE 1 HOUR] WHERE k = 1              |
            SELECT s.k FROM s [NOW], stamped [NOW] WHERE s.k = 1 AND stamped.k = 1    |
            """)
    void explainNamesTheIndexedColumns(String sql, String columns) {
        if (columns == null) {
            assertThat(explain(sql)).doesNotContain("predicate index");
        } else {
            assertThat(explain(sql)).contains("[predicate index on " + columns + "]");
        }
    }

    @Test
    void explainCountsThoseThatShare() {
        Cursor first = client.open("SELECT k FROM s WHERE k = 1");
        client.open("SELECT k FROM s WHERE v < 0");
        client.open("SELECT k FROM s [ROWS 5]");
        Cursor range = client.open("SELECT v FROM s [RANGE 1 HOUR]");
        assertThat(explain("SELECT k FROM s WHERE k = 2"))
                .contains("predicate index on k; shared by 2 running queries");
        assertThat(explain("SELECT k FROM s [ROWS 9]")).contains("window store of s; shared by 2 running windows");
        first.close();
        range.close();
        assertThat(explain("SELECT k FROM s WHERE k = 2")).contains("shared by 1 running query");
        assertThat(explain("SELECT k FROM s [ROWS 9]")).contains("shared by 1 running window]");
    }

    @Test
    void eachRunOfAPreparedQueryIsIndexedByItsOwnArguments() {
        client.run("ADVANCE STREAM s TO 0");
        Prepared query = client.session().prepare("SELECT ts FROM s WHERE k = ? AND v >= ?");
        List<Cursor> runs =
                List.of(run(query, 1L, 0.0), run(query, 2L, 5.0), run(query, null, 0.0), run(query, 7L, 0.0));
        client.run("INSERT INTO s VALUES (1, 0, 'a', 1), (2, 4, 'b', 2), (2, 5, 'c', 3), (NULL, 9, 'd', 4)");
        assertThat(runs.stream().map(client::flushed))
                .containsExactly(List.of("1 +@1"), List.of("3 +@3"), List.of(), List.of());
        assertThat(client.rows("SELECT SUM(rows_out) FROM sys.operators WHERE query_id >= "
                        + runs.get(2).queryId()))
                .containsExactly("0");
        assertThat(client.rows("SELECT DISTINCT rows_in FROM sys.queries")).containsExactly("4");
    }

    @Test
    void theWallClockEmptiesAWindowThatNoRowMatches() {
        Cursor one = client.open("SELECT k FROM stamped [RANGE 1 SECOND] WHERE k = 1");
        Cursor two = client.open("SELECT k FROM stamped [RANGE 5 SECONDS] WHERE k = 2");
        client.run("INSERT INTO stamped VALUES (1), (2), (3)", "FLUSH");
        clock.moveTo(START + 1000);
        assertThat(Client.read(one, 2)).containsExactly("1 +@" + START, "1 -@" + (START + 1000));
        assertThat(client.flushed(two)).containsExactly("2 +@" + START);
    }

    @Test
    void aQueryThatHeardNothingStillSaysWhatItWaitsFor() {
        client.open("SELECT k FROM s WHERE k = 1");
        client.open("SELECT k FROM s WHERE k = 2");
        client.open("SELECT k FROM s");
        String states = "SELECT DISTINCT waiting_for, clock, rows_in FROM sys.queries";
        client.run("INSERT INTO s VALUES (3, 0, 'a', 50)", "FLUSH");
        assertThat(client.rows(states)).containsExactly("rows on s: its watermark is 50 50 1");
        clock.moveTo(START + 1000);
        client.run("FLUSH");
        assertThat(client.rows(states)).containsExactly("rows on s: every stream is idle or closed 50 1");
        client.run("ADVANCE STREAM s TO 60", "FLUSH");
        assertThat(client.rows(states)).containsExactly("rows on s: its watermark is 60 60 1");
    }

    @Test
    void aDroppedStreamsFiltersGetTheirRowsAndThenFail() {
        client.open("SELECT k FROM s WHERE k = 1");
        Cursor two = client.open("SELECT k FROM s [RANGE 5 MILLISECONDS] WHERE k = 2");
        client.run("INSERT INTO s VALUES (2, 0, 'a', 1), (3, 0, 'a', 9)", "DROP STREAM s CASCADE");
        assertThat(Client.read(two, 2)).containsExactly("2 +@1", "2 -@6");
        assertThat(Client.failure(() -> Client.read(two, 1))).contains("was dropped");
    }

    private String explain(String sql) {
        return String.join("\n", client.rows("EXPLAIN " + sql));
    }

    private static Cursor run(Prepared query, Long k, Double v) {
        Batch arguments = new Batch(List.of(Type.INTEGER, Type.DOUBLE), 1);
        arguments.column(0).set(arguments.addRow(), k);
        arguments.column(1).set(0, v);
        return ((Outcome.Rows) query.execute(arguments, new Cancellation(0))).cursor();
    }
}
