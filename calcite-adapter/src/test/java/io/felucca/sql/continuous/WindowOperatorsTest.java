package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The windows that rows cut, and sampling: the same output in any batches and after a restore, and what they keep. */
class WindowOperatorsTest {
    private static final String SESSIONS = " FROM trades [PARTITION BY sym SESSION 3 MILLISECONDS] ";
    private static final String MARKED = " FROM trades [PARTITION BY sym UNTIL price > 8] ";
    private static final String TIMED =
            " FROM trades TRIGGER WINDOW BY quotes PARTITION BY sym TIMEOUT 5 MILLISECONDS ";

    static List<String> queries() {
        return List.of(
                "SELECT sym, CAST(price AS VARCHAR) FROM trades [PARTITION BY sym ROWS 1]",
                "SELECT SUM(price), MIN(ts) FROM trades [PARTITION BY sym ROWS 3]",
                "SELECT SUM(price), WINDOW_START() FROM trades [PARTITION BY sym ROWS 4 SLIDE 3]",
                "SELECT STREAM t.price, i.label FROM items i JOIN trades t [ROWS 5 SLIDE 2] ON t.sym = i.sym",
                "SELECT price, WINDOW_START()" + SESSIONS + "ORDER BY price LIMIT 2",
                "SELECT COUNT(*), MAX(CAST(price AS VARCHAR)), WINDOW_START()" + SESSIONS + "WHERE price > 5",
                "SELECT price > 4, COUNT(DISTINCT price)" + SESSIONS + "GROUP BY price > 4",
                "SELECT STREAM sym, COUNT(*)" + SESSIONS + "GROUP BY sym",
                "SELECT COUNT(*)" + SESSIONS + "WHERE ROWTIME > WINDOW_START()",
                "SELECT sym, price" + MARKED,
                "SELECT sym, SUM(price)" + MARKED + "GROUP BY sym",
                "SELECT DSTREAM(price) FROM trades TRIGGER WINDOW BY quotes",
                "SELECT COUNT(*), WINDOW_START()" + TIMED,
                "SELECT window_end, MAX(ts) FROM TABLE(HOP((SELECT * FROM trades [ROWS 3]), DESCRIPTOR(ts), INTERVAL '2' MILLISECOND, INTERVAL '5' MILLISECOND)) GROUP BY window_end",
                "SELECT price FROM trades TABLESAMPLE BERNOULLI(30) REPEATABLE(1)",
                "SELECT sym FROM trades [PARTITION BY sym ROWS 3] TABLESAMPLE BERNOULLI(50) REPEATABLE(2)");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void outputDoesNotDependOnBatchesOrRestores(String sql) {
        ContinuousPlan plan = Harness.plan(sql);
        for (int seed = 0; seed < 3; seed++) {
            List<String> expected = EveryOperatorTest.play(plan, seed, 1, false);
            assertThat(expected).isNotEmpty().noneMatch(change -> change.startsWith("failed"));
            assertThat(EveryOperatorTest.play(plan, seed, 10_000, false)).isEqualTo(expected);
            assertThat(EveryOperatorTest.play(plan, seed, 7, true)).isEqualTo(expected);
        }
    }

    static List<String> queriesThatKeepLittle() {
        return List.of(
                "SELECT sym, SUM(price) FROM trades [PARTITION BY sym SESSION 1 HOUR] GROUP BY sym",
                "SELECT MAX(price) FROM trades [UNTIL price < 0] WHERE sym > 0",
                "SELECT COUNT(*) FROM trades [RANGE 1 DAY SLIDE 1 DAY ZONE 'Europe/Oslo']",
                "SELECT SUM(price) FROM trades [SINCE 0]",
                "SELECT price FROM trades TRIGGER WINDOW BY trades",
                "SELECT price FROM trades [PARTITION BY price SESSION 1 MILLISECOND]",
                "SELECT COUNT(*) FROM trades [PARTITION BY price UNTIL TRUE]",
                "SELECT SUM(price * 2) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ROWTIME), INTERVAL '1' DAY)) WHERE sym > 0 GROUP BY window_end",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ROWTIME), INTERVAL '1' MILLISECOND)) GROUP BY window_end",
                "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ROWTIME), INTERVAL '1' MILLISECOND)) GROUP BY window_end)");
    }

    @ParameterizedTest
    @MethodSource("queriesThatKeepLittle")
    void stateStopsGrowing(String sql) {
        Harness harness = new Harness(Harness.plan(sql), false);
        release(harness, 0, 10_000);
        long early = harness.stateBytes();
        release(harness, 10_000, 50_000);
        assertThat(harness.output).noneMatch(change -> change.startsWith("failed"));
        assertThat(harness.stateBytes()).isLessThanOrEqualTo(2 * early);
    }

    @Test
    void rowsThatWaitForTheirWindowAreCounted() {
        Harness harness = new Harness(Harness.plan("SELECT price FROM trades [SESSION 1 HOUR]"), false);
        release(harness, 0, 10_000);
        assertThat(harness.stateBytes()).isGreaterThan(10_000L * Double.BYTES);
    }

    @Test
    void aSampleTakesBackOnlyWhatItLetIn() {
        Harness harness = new Harness(
                Harness.plan("SELECT ts FROM trades [ROWS 1] TABLESAMPLE BERNOULLI(25) REPEATABLE(3)"), false);
        release(harness, 0, 4000);
        for (int i = 1; i < harness.output.size(); i += 2) {
            String row = harness.output.get(i - 1).replaceAll("^\\+|@.*", "");
            assertThat(harness.output.get(i)).startsWith("-" + row + "@");
        }
        assertThat(harness.output.size() / 2).isBetween(800, 1200);
    }

    @Test
    void aRowFromAnIdleStreamIsLateIfItsWindowHasBeenCut() {
        Harness harness = new Harness(Harness.plan("SELECT COUNT(*) FROM trades TRIGGER WINDOW BY quotes"), false);
        harness.idle("trades");
        harness.release("quotes", 1, 1, 10);
        harness.release("trades", 1, 1, 9);
        harness.release("trades", 1, 1, 10);
        harness.release("quotes", 1, 1, 20);
        harness.end();
        assertThat(harness.diverted).hasSize(1);
        assertThat(harness.output).containsExactly("+(1)@20");
    }

    private static void release(Harness harness, int from, int to) {
        harness.release(
                "trades",
                IntStream.range(from, to)
                        .mapToObj(i -> new Object[] {i % 3, (double) i, i})
                        .toList());
    }
}
