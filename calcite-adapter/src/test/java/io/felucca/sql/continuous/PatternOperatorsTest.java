package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operators of MATCH_RECOGNIZE give the same output at any batch size and after a restore, and forget what is over. */
class PatternOperatorsTest {
    private static final String RISE = " PATTERN (a b+) WITHIN 9 MILLISECONDS DEFINE b AS price > PREV(price))";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "trades MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ROWTIME MEASURES a.price AS p, COUNT(*) AS n" + RISE,
                "trades MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ROWTIME, price MEASURES MATCH_NUMBER() AS n ALL ROWS PER MATCH"
                        + RISE,
                "trades MATCH_RECOGNIZE (ORDER BY ROWTIME MEASURES SUM(price) AS p, PREV(a.sym, 2) AS s AFTER MATCH SKIP TO NEXT ROW"
                        + " PATTERN (a x*? b) WITHIN 20 MILLISECONDS DEFINE b AS sym = a.sym AND price < a.price)",
                "trades MATCH_RECOGNIZE (PARTITION BY sym MEASURES FIRST(ts) AS t AFTER MATCH SKIP TO LAST b"
                        + " PATTERN (a+ b c?) DEFINE a AS SUM(a.price) < 20, b AS price > 6)",
                "trades MATCH_RECOGNIZE (ORDER BY ROWTIME MEASURES FIRST(ts) AS t"
                        + " PATTERN (a+ b) WITHIN 6 MILLISECONDS DEFINE b AS price > 9 AND sym = 1)",
                "(SELECT sym, price, ROWTIME AS t FROM trades UNION ALL SELECT sym, bid, ROWTIME FROM quotes)"
                        + " MATCH_RECOGNIZE (PARTITION BY sym ORDER BY t MEASURES b.price AS p" + RISE,
                "trades [ROWS 12] MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ROWTIME MEASURES MATCH_NUMBER() AS n, b.ts AS t"
                        + RISE,
                "trades [RANGE 12 MILLISECONDS SLIDE 8 MILLISECONDS] MATCH_RECOGNIZE (ORDER BY price DESC"
                        + " MEASURES CLASSIFIER() AS c ALL ROWS PER MATCH PATTERN (a b) DEFINE b AS sym = a.sym)"
            })
    void outputDoesNotDependOnBatchesOrRestores(String from) {
        ContinuousPlan plan = Harness.plan("SELECT * FROM " + from);
        for (int seed = 0; seed < 4; seed++) {
            List<String> expected = EveryOperatorTest.play(plan, seed, 1, false);
            assertThat(expected).isNotEmpty();
            assertThat(EveryOperatorTest.play(plan, seed, 7, false)).isEqualTo(expected);
            assertThat(EveryOperatorTest.play(plan, seed, 10_000, false)).isEqualTo(expected);
            assertThat(EveryOperatorTest.play(plan, seed, 7, true)).isEqualTo(expected);
        }
    }

    @Test
    void withinBoundsTheStateHoweverManyKeysThereAre() {
        Harness harness = new Harness(
                Harness.plan(
                        "SELECT * FROM trades MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ROWTIME MEASURES b.ts AS t"
                                + RISE),
                false);
        long early = 0;
        for (int key = 0; key < 2000; key++) {
            harness.release("trades", key, 1.0, key);
            early = key == 100 ? harness.stateBytes() : early;
        }
        assertThat(harness.stateBytes()).isPositive().isEqualTo(early);
    }

    @Test
    void aFilterOnPartitionsGoesBelowThePatternAndAnyOtherStaysAbove() {
        String sql = "SELECT * FROM trades MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ROWTIME MEASURES b.price AS p"
                + RISE + " WHERE sym = 3 AND p > 1";
        assertThat(Harness.plan(sql).explanation().toString())
                .containsSubsequence("Filter b.Price >", "Match", "Filter sym = 3");
    }

    @Test
    void explainShowsThePatternAndHowItRuns() {
        assertThat(Harness.plan(
                                "SELECT * FROM trades MATCH_RECOGNIZE (PARTITION BY sym ORDER BY ROWTIME MEASURES SUM(b.price) AS p"
                                        + RISE)
                        .explanation()
                        .toString())
                .contains("Match (a b+) within 9 MILLISECONDS for each sym, b as Price > PREV(Price); as rows arrive");
    }
}
