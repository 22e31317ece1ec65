package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks of {@link EveryOperatorTest} for top-k, set operations, accumulators and OVER, and what those keep. */
class AggregateOperatorsTest extends EveryOperatorTest {
    private static final String TEN = " [RANGE 10 MILLISECONDS] ";
    private static final String KEYED = " WINDOW (price > 2) KEY (sym) ";
    private static final String SMALL_STATE =
            "VAR_SAMP(price), CORR(price, ts), REGR_AVGX(sym, price), BIT_AND(ts), ANY_VALUE(price),"
                    + " MODE(price), COUNT(DISTINCT price), SUM(DISTINCT price) FILTER (WHERE sym > 1), ARG_MIN(ts, price)";
    private static final String ALL_VALUES =
            "MEDIAN(price), PERCENTILE_DISC(0.3) WITHIN GROUP (ORDER BY price DESC), ARRAY_AGG(DISTINCT sym),"
                    + " LISTAGG(sym) WITHIN GROUP (ORDER BY price)";

    static List<String> queries() {
        return List.of(
                "SELECT sym, ts FROM trades" + TEN + "ORDER BY price LIMIT 2 OFFSET 1",
                "SELECT ts, DENSE_RANK() OVER (PARTITION BY sym ORDER BY price) r FROM trades [ROWS 20] QUALIFY r <= 2",
                "SELECT ts FROM trades QUALIFY ROW_NUMBER() OVER (PARTITION BY sym ORDER BY price DESC) <= 2",
                "SELECT ts FROM trades QUALIFY ROW_NUMBER() OVER (PARTITION BY sym, price ORDER BY ROWTIME) = 1",
                "SELECT sym, price FROM trades" + TEN + "UNION SELECT sym, bid FROM quotes [ROWS 3]",
                "SELECT sym FROM trades" + TEN + "EXCEPT ALL (SELECT sym FROM quotes" + TEN
                        + "INTERSECT SELECT sym FROM items)",
                "SELECT sym, SUM(SUM(price)) OVER () FROM trades [RANGE 12 MILLISECONDS SLIDE 8 MILLISECONDS] GROUP BY sym ORDER BY 1",
                "SELECT sym FROM trades [RANGE 8 MILLISECONDS SLIDE 8 MILLISECONDS] GROUP BY sym QUALIFY RANK() OVER (ORDER BY COUNT(*)) = 1",
                "SELECT " + SMALL_STATE + " FROM trades",
                "SELECT " + SMALL_STATE + ", " + ALL_VALUES + " FROM trades" + KEYED + "GROUP BY ROLLUP (sym)",
                "SELECT " + SMALL_STATE + ", " + ALL_VALUES
                        + " FROM trades [RANGE 8 MILLISECONDS SLIDE 8 MILLISECONDS]",
                "SELECT STDDEV(price), BIT_OR(ts), ANY_VALUE(ts) FROM trades [RANGE 12 MILLISECONDS SLIDE 8 MILLISECONDS]",
                "SELECT ts, LAG(price, 2) IGNORE NULLS OVER w, LEAD(price) OVER w, DENSE_RANK() OVER w, SUM(price) OVER w,"
                        + " NTH_VALUE(ts, 2) OVER w, MAX(price) OVER (ORDER BY ROWTIME ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)"
                        + " FROM trades WINDOW w AS (PARTITION BY sym ORDER BY ROWTIME)",
                "SELECT ts, RANK() OVER w, LAG(ts) OVER w, MIN(price) OVER w FROM trades WINDOW w AS (ORDER BY ROWTIME, sym DESC)",
                "SELECT ts, NTILE(2) OVER (ORDER BY price), LAG(ts, sym - 1) OVER (ORDER BY ts), ARRAY_AGG(sym) OVER (ORDER BY price"
                        + " ROWS 1 PRECEDING) FROM trades" + KEYED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sym FROM trades ORDER BY price DESC LIMIT 3",
                "SELECT sym FROM trades QUALIFY RANK() OVER (PARTITION BY sym ORDER BY ts DESC) <= 2",
                "SELECT sym FROM trades OFFSET 5",
                "SELECT sym FROM trades [RANGE 1 DAY SLIDE 1 DAY] GROUP BY sym QUALIFY RANK() OVER (ORDER BY COUNT(*)) = 1",
                "SELECT sym FROM trades UNION ALL SELECT sym FROM trades",
                "SELECT VAR_POP(price), BIT_XOR(ts), ANY_VALUE(ts), ARG_MAX(sym, ts), COUNT(DISTINCT sym) FROM trades",
                "SELECT LAG(price) IGNORE NULLS OVER w, LEAD(price, 3) OVER w, RANK() OVER w, FIRST_VALUE(price) OVER w,"
                        + " LAST_VALUE(price) IGNORE NULLS OVER w, STDDEV(price) OVER w, MIN(price) OVER (w ROWS 5 PRECEDING),"
                        + " AVG(price) OVER (w RANGE INTERVAL '0.02' SECOND PRECEDING) FROM trades WINDOW w AS (PARTITION BY sym ORDER BY ROWTIME)",
                "SELECT LAG(price) OVER w, SUM(price) OVER w FROM trades WINDOW w AS (ORDER BY ROWTIME, sym)",
                "SELECT SUM(price) OVER (PARTITION BY ts), MEDIAN(price) OVER (ORDER BY ts ROWS 2 PRECEDING) FROM trades [ROWS 5]",
                "SELECT ts FROM trades [ROWS 5] QUALIFY ROW_NUMBER() OVER (PARTITION BY ts ORDER BY price) = 1"
            })
    void stateStopsGrowing(String sql) {
        Harness harness = new Harness(Harness.plan(sql), false);
        feed(harness, 0, 10_000);
        long settled = harness.stateBytes();
        feed(harness, 10_000, 30_000);
        assertThat(harness.stateBytes()).isLessThan(settled + 20_000);
        harness.end();
        assertThat(harness.output).isNotEmpty().noneMatch(line -> line.startsWith("failed"));
    }

    @Test
    void whatIsKeptIsCounted() {
        for (String sql : List.of(
                "SELECT MEDIAN(price) FROM trades",
                "SELECT COUNT(DISTINCT ts) FROM trades",
                "SELECT ts FROM trades ORDER BY price OFFSET 1",
                "SELECT ts FROM trades EXCEPT SELECT sym FROM items",
                "SELECT LAG(ts) OVER (ORDER BY price) FROM trades")) {
            Harness harness = new Harness(Harness.plan(sql), false);
            feed(harness, 0, 5_000);
            assertThat(harness.stateBytes()).as(sql).isGreaterThan(5_000 * 32);
        }
    }

    private static void feed(Harness harness, int from, int to) {
        for (int start = from; start < to; start += 100) {
            harness.release(
                    "trades",
                    IntStream.range(start, start + 100)
                            .mapToObj(i -> new Object[] {i % 4, i * 0.5, i})
                            .toList());
        }
    }
}
