package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nested flows, predicates with the clock and state_ttl: batches and restores change nothing, and state is let go. */
class ClockOperatorsTest {
    private static final String TUMBLE = " [RANGE 8 MILLISECONDS SLIDE 8 MILLISECONDS] ";
    private static final String LIVE = "NOW() < ts + 5 * sym";

    static List<String> queries() {
        return List.of(
                "SELECT sym, ts FROM trades WINDOW (" + LIVE + ")",
                "SELECT sym, ts FROM trades WINDOW (NOW() BETWEEN ts + 2 AND ts + 5 * sym) KEY (sym)",
                "SELECT sym, ts FROM trades WINDOW (price > 2 AND " + LIVE + ") KEY (sym) FOR 3 MILLISECONDS",
                "SELECT sym FROM trades WINDOW (" + LIVE + ") FOR 6 MILLISECONDS",
                "SELECT sym FROM trades WINDOW (EXISTS (SELECT 1 FROM items i WHERE i.sym = trades.sym)) KEY (sym) FOR 4 MILLISECONDS",
                "SELECT sym, " + LIVE + " FROM trades [ROWS 6]",
                "SELECT sym FROM trades GROUP BY sym HAVING MAX(ts) + 3 < NOW()",
                "SELECT t.ts, q.bid FROM trades t [ROWS 3] FULL JOIN quotes q [ROWS 3] ON t.sym = q.sym AND NOW() < ts + 2 * q.sym",
                "SELECT ts, label FROM trades t JOIN (SELECT * FROM items WHERE NOW() > 100 * sym) i ON t.sym = i.sym",
                "SELECT SUM(n) FROM (SELECT sym, COUNT(*) AS n FROM trades" + TUMBLE
                        + "GROUP BY sym) [RANGE 16 MILLISECONDS]",
                "SELECT SUM(n) FROM (SELECT ISTREAM(COUNT(*) AS n) FROM trades [ROWS 9] WHERE price > 4) [RANGE 5 MILLISECONDS]",
                "SELECT COUNT(*) FROM (SELECT RSTREAM(sym) FROM trades [ROWS 2]) [RANGE 3 MILLISECONDS]",
                "SELECT COUNT(*) FROM (SELECT COUNT(*) FROM trades TRIGGER WINDOW BY quotes)" + TUMBLE,
                "SELECT t.ts, d.ts FROM trades t [ROWS 1], (SELECT ISTREAM(ts) FROM trades [ROWS 3] WHERE price > 4) d [ROWS 1]",
                "SELECT a.ts, b.ts FROM (SELECT RSTREAM(ts) FROM trades [ROWS 1]) a [ROWS 1],"
                        + " (SELECT DSTREAM(ts) FROM trades [RANGE 2 MILLISECONDS]) b [ROWS 1]",
                "SELECT COUNT(*) FROM (SELECT ISTREAM(100 / (COUNT(*) - 4)) FROM trades [ROWS 12] GROUP BY sym) [RANGE 4 MILLISECONDS]");
    }

    static List<String> keyedQueries() {
        return List.of(
                "SELECT sym, COUNT(*), MAX(price) FROM trades GROUP BY ROLLUP (sym)",
                "SELECT DISTINCT CAST(sym AS VARCHAR) FROM trades",
                "SELECT sym, ts FROM trades [PARTITION BY sym ROWS 2]",
                "SELECT sym, COUNT(*) FROM trades [PARTITION BY sym ROWS 3 SLIDE 2] GROUP BY sym",
                "SELECT sym, CAST(price AS VARCHAR) FROM trades WINDOW (price > 3) KEY (sym)",
                "SELECT sym, ts FROM trades WINDOW (NOW() > ts + 2) KEY (sym)",
                "SELECT sym, ts FROM trades QUALIFY ROW_NUMBER() OVER (PARTITION BY sym ORDER BY price, ts) <= 2",
                "SELECT LAG(ts) OVER (PARTITION BY sym ORDER BY ROWTIME) FROM trades",
                "SELECT sym FROM trades EXCEPT SELECT sym FROM quotes");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void outputDoesNotDependOnBatchesOrRestores(String sql) {
        assertRepeatable(Harness.plan(sql));
    }

    @ParameterizedTest
    @MethodSource("keyedQueries")
    void norDoesItUnderATimeToLive(String sql) {
        ContinuousPlan plan = Harness.plan(sql, 6);
        assertRepeatable(plan);
        assertThat(EveryOperatorTest.play(plan, 0, 7, false))
                .isNotEqualTo(EveryOperatorTest.play(Harness.plan(sql), 0, 7, false));
    }

    private static void assertRepeatable(ContinuousPlan plan) {
        for (int seed = 0; seed < 2; seed++) {
            List<String> expected = EveryOperatorTest.play(plan, seed, 1, false);
            assertThat(expected).isNotEmpty();
            assertThat(EveryOperatorTest.play(plan, seed, 10_000, false)).isEqualTo(expected);
            assertThat(EveryOperatorTest.play(plan, seed, 7, true)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("keyedQueries")
    void idleKeysFreeTheirMemory(String sql) {
        assertStaysSmall(Harness.plan(sql, 50));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sym FROM trades WINDOW (NOW() < ts + 50)",
                "SELECT sym FROM trades WINDOW (NOW() < ts + 50) KEY (sym) FOR 10 MILLISECONDS",
                "SELECT sym FROM trades WHERE NOW() > ts + 50",
                "SELECT sym FROM trades WINDOW (sym NOT IN (SELECT sym FROM items) AND NOW() < ts + 50)",
                "SELECT sym FROM trades WINDOW (sym NOT IN (SELECT sym FROM items) AND NOW() < ts + 50) KEY (sym)"
            })
    void rowsThatCannotChangeAgainAreNotKept(String sql) {
        assertStaysSmall(Harness.plan(sql));
    }

    /** Every row has a key of its own. Key tables are swept only now and then, so the state has a ceiling, not a level. */
    private static void assertStaysSmall(ContinuousPlan plan) {
        Harness harness = new Harness(plan, false);
        long early = 0;
        for (int from = 0; from < 60_000; from += 1000) {
            List<Object[]> rows = IntStream.range(from, from + 1000)
                    .mapToObj(i -> new Object[] {i, 5.0, i})
                    .toList();
            harness.release("trades", rows);
            harness.release("quotes", -1, 1.0, from + 999);
            harness.output.clear();
            early = from < 15_000 ? Math.max(early, harness.stateBytes()) : early;
        }
        assertThat(harness.stateBytes()).isLessThan(early * 3 / 2);
    }
}
