package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.runtime.flow.Plan;
import io.felucca.runtime.join.Proximity;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins by a similarity index give what they give without it, at any batch size and after a restore. */
class SimilarityOperatorsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t.price, i.label FROM trades t LEFT JOIN items i ON GAP(t.price, i.sym)# < 1.5",
                "SELECT price, bid FROM trades t [ROWS 6] FULL JOIN quotes q [ROWS 5] ON GAP(price, bid)# <= 1.1",
                "SELECT price FROM trades t [ROWS 6] WHERE NOT EXISTS"
                        + " (SELECT 1 FROM quotes q [ROWS 9] WHERE q.sym = t.sym AND GAP(price, bid)# < 2)",
                "SELECT price, n.label FROM trades t,"
                        + " LATERAL (SELECT label FROM items ORDER BY GAP(sym, t.price)# LIMIT 2) n",
                "SELECT price, n.bid FROM trades t [ROWS 4], LATERAL (SELECT bid FROM quotes q [ROWS 30]"
                        + " WHERE q.sym = t.sym ORDER BY GAP(bid, t.price)#, bid LIMIT 2) n"
            })
    void outputDoesNotDependOnTheIndexOnBatchesOrOnRestores(String sql) {
        ContinuousPlan plan = Harness.plan(sql.replace("#", ""));
        ContinuousPlan everyPair = Harness.plan(sql.replace("#", " + 0"));
        assertThat(plan.plan().nodes())
                .anyMatch(node -> node instanceof Plan.Operation operation && Proximity.isSearchedBy(operation.spec()));
        for (int seed = 0; seed < 2; seed++) {
            List<String> expected = EveryOperatorTest.play(plan, seed, 1, false);
            assertThat(sorted(expected))
                    .isNotEmpty()
                    .isEqualTo(sorted(EveryOperatorTest.play(everyPair, seed, 7, false)));
            assertThat(EveryOperatorTest.play(plan, seed, 10_000, false)).isEqualTo(expected);
            assertThat(EveryOperatorTest.play(plan, seed, 7, true)).isEqualTo(expected);
        }
    }

    private static List<String> sorted(List<String> changes) {
        return changes.stream().sorted().toList();
    }
}
