package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Op;
import io.felucca.runtime.flow.Plan;
import io.felucca.runtime.join.MultiJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A join of many inputs gives what a tree of binary joins does, in an order that nothing but its input decides. */
class MultiJoinTest {
    private static final String THREE = " FROM trades a [RANGE 9 MILLISECONDS], quotes b [ROWS 7], trades c [ROWS 5]";

    /** Each has a place, {@code %s}, for a condition that keeps its first two inputs in a join of their own. */
    static List<String> queries() {
        return List.of(
                "SELECT a.ts, b.bid, c.ts" + THREE + " WHERE a.sym = b.sym AND b.sym = c.sym %s",
                "SELECT ISTREAM(a.ts, b.bid, c.ts)" + THREE + " WHERE a.sym = b.sym AND a.price = c.price %s",
                "SELECT a.ts, c.ts" + THREE + " WHERE a.sym = b.sym AND b.sym = c.sym AND a.price = c.price %s",
                "SELECT a.ts, c.ts" + THREE + " WHERE a.sym = b.sym AND b.sym = c.sym AND c.sym = a.price %s",
                "SELECT a.ts, c.ts" + THREE
                        + " WHERE a.sym = b.sym AND a.price = c.price AND a.ts < c.ts AND 6 / (b.sym - c.sym) > 0 %s",
                "SELECT a.ts, c.ts, i.label FROM trades a WINDOW (price > 0) KEY (sym), quotes b [ROWS 7], trades c"
                        + " [ROWS 5], items i WHERE a.sym = b.sym AND b.bid = c.price AND c.sym = i.sym %s",
                "SELECT a.ts, b.label, c.label FROM trades a, (SELECT sym, label, sym AS bid FROM items) b, items c"
                        + " WHERE a.sym = b.sym AND  b.sym + c.sym < 7 AND c.sym = a.sym %s");
    }

    @ParameterizedTest
    @MethodSource("queries")
    void outputDependsOnNeitherBatchesNorRestores(String sql) {
        ContinuousPlan plan = Harness.plan(sql.formatted(""));
        assertThat(multiJoins(plan)).isOne();
        for (int seed = 0; seed < 3; seed++) {
            List<String> expected = play(plan, seed, 1, false);
            assertThat(expected).isNotEmpty();
            assertThat(play(plan, seed, 1000, false)).isEqualTo(expected);
            // Each restore also returns the probes to their first order.
            assertThat(play(plan, seed, 7, true)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void changesAreThoseOfBinaryJoins(String sql) {
        String costlyAndTrue = "AND SIMILARITY(CAST(a.ts AS VARCHAR), CAST(b.bid AS VARCHAR)) IS NULL";
        ContinuousPlan binary = Harness.plan(sql.formatted(costlyAndTrue));
        assertThat(binary.explanation()).containsPattern("(Join|Lookup) inner");
        assertThat(sorted(play(Harness.plan(sql.formatted("")), 9, 50, false)))
                .isEqualTo(sorted(play(binary, 9, 50, false)));
    }

    @Test
    void conditionsThatCanFailStandAboveIt() {
        assertThat(Harness.plan(queries().get(4).formatted("")).explanation())
                .containsSubsequence("Filter 6 / (", "Join 3 ways on ", " < ", "Window", "Window", "Window");
    }

    @Test
    void outerJoinsAndInputsWithNoKeyAreLeftAlone() {
        assertThat(multiJoins(Harness.plan("SELECT a.ts" + THREE + " WHERE a.sym = b.sym AND a.ts < c.ts")))
                .isZero();
        assertThat(multiJoins(Harness.plan("SELECT a.ts FROM trades a [ROWS 2] LEFT JOIN quotes b [ROWS 2]"
                        + " ON a.sym = b.sym JOIN trades c [ROWS 3] ON a.sym = c.sym")))
                .isZero();
    }

    private static long multiJoins(ContinuousPlan plan) {
        return plan.plan().nodes().stream()
                .filter(node -> node instanceof Plan.Operation operation && operation.spec() instanceof MultiJoin.Spec)
                .count();
    }

    private static List<String> sorted(List<String> changes) {
        return changes.stream().sorted().toList();
    }

    /** Bursts with ties and NULLs, in which now one key and now the other has few values. */
    private static List<String> play(ContinuousPlan plan, int seed, int batchSize, boolean restores) {
        Random random = new Random(seed);
        Harness harness = new Harness(plan, true);
        long[] now = {0, 0};
        for (int burst = 0; burst < 24; burst++) {
            harness.commit(Op.INSERT, random.nextInt(6), "v" + burst);
            boolean fewSymbols = burst % 8 < 4;
            List<Object[]> rows = new ArrayList<>();
            for (int count = 0; count < 100; count++) {
                now[burst % 2] += random.nextInt(3);
                rows.add(new Object[] {
                    random.nextInt(12) == 0 ? null : random.nextInt(fewSymbols ? 2 : 9),
                    random.nextInt(12) == 0 ? null : random.nextInt(fewSymbols ? 9 : 2),
                    now[burst % 2]
                });
            }
            for (int from = 0; from < rows.size(); from += batchSize) {
                harness.release(
                        burst % 2 == 0 ? "trades" : "quotes",
                        rows.subList(from, Math.min(rows.size(), from + batchSize)));
            }
            if (restores) {
                harness.restore();
            }
        }
        harness.end();
        return harness.output;
    }
}
