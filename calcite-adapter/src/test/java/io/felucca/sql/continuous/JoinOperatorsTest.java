package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.Op;
import io.felucca.runtime.flow.Plan;
import io.felucca.runtime.join.HashJoin;
import io.felucca.runtime.join.SemiJoin;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The operators of joins and subqueries: their output at any batch size and after a restore, and what they keep. */
class JoinOperatorsTest {
    private static final String TEN = " [RANGE 10 MILLISECONDS] ";
    private static final String NEAR =
            " q.ROWTIME BETWEEN t.ROWTIME - INTERVAL '0.004' SECOND AND t.ROWTIME + INTERVAL '0.003' SECOND";

    static List<String> windowed() {
        return List.of(
                "SELECT price FROM trades" + TEN + "WHERE sym NOT IN (SELECT sym FROM quotes [ROWS 2])",
                "SELECT price, (sym, price) IN (SELECT sym, ts FROM trades [ROWS 5]) FROM trades" + TEN,
                "SELECT price FROM trades" + TEN + "WHERE price > (SELECT AVG(price) FROM trades [ROWS 6])",
                "SELECT price, (SELECT label FROM items i WHERE i.sym = t.sym) FROM trades t" + TEN,
                "SELECT price, (SELECT COUNT(*) FROM quotes q [ROWS 4] WHERE q.bid < t.price) FROM trades t" + TEN,
                "SELECT t.price, q.bid FROM trades t" + TEN
                        + "FULL JOIN quotes q [ROWS 6] ON bid BETWEEN price - 2 AND price + 1",
                "SELECT n, name FROM trades [ROWS 3], UNNEST(ARRAY[sym, 2]) AS u (n) JOIN (VALUES (2, 'two')) AS v (k, name) ON n = k");
    }

    /** No stream here has a window, but for one side of a join. */
    static List<String> endless() {
        return List.of(
                "SELECT price FROM trades t WHERE sym NOT IN (SELECT sym FROM items WHERE label > 'v2')",
                "SELECT t.ts, i.label FROM trades t, LATERAL (SELECT label FROM items ORDER BY ABS(sym - t.ts), label LIMIT 2) i",
                "SELECT t.price, q.bid FROM trades t FULL JOIN quotes q ON q.sym = t.sym AND" + NEAR,
                "SELECT t.price, q.bid FROM trades t LEFT JOIN quotes q [ROWS 3] ON q.sym = t.sym AND q.ROWTIME <= t.ROWTIME",
                "SELECT price FROM trades t WHERE sym NOT IN (SELECT sym FROM quotes q WHERE" + NEAR + ")",
                "SELECT price, (SELECT COUNT(*) FROM quotes q WHERE q.sym = t.sym AND" + NEAR + ") FROM trades t",
                "SELECT price, d.bid FROM trades t, LATERAL (SELECT bid FROM quotes q WHERE" + NEAR
                        + " ORDER BY bid LIMIT 2) d",
                "SELECT label, bid FROM trades t LEFT JOIN quotes q ON q.sym = t.sym AND" + NEAR
                        + " LEFT JOIN items i ON i.sym = t.sym");
    }

    @ParameterizedTest
    @MethodSource({"windowed", "endless"})
    void outputDoesNotDependOnBatchesOrRestores(String sql) {
        ContinuousPlan plan = Harness.plan(sql);
        for (int seed = 0; seed < 2; seed++) {
            List<String> expected = EveryOperatorTest.play(plan, seed, 1, false);
            assertThat(expected).isNotEmpty();
            assertThat(EveryOperatorTest.play(plan, seed, 10_000, false)).isEqualTo(expected);
            assertThat(EveryOperatorTest.play(plan, seed, 7, true)).isEqualTo(expected);
        }
    }

    /** Keeping one column of the rows that come after the first measurement would take 160 kB. */
    @ParameterizedTest
    @MethodSource("endless")
    void stateDoesNotGrowWithTheStreams(String sql) {
        Harness harness = new Harness(Harness.plan(sql), false);
        harness.commit(Op.INSERT, 1, "one");
        send(harness, 0, 10_000);
        long early = harness.stateBytes();
        send(harness, 10_000, 30_000);
        assertThat(harness.stateBytes()).isLessThan(early + 80_000);
    }

    private static void send(Harness harness, int from, int to) {
        for (int start = from; start < to; start += 100) {
            List<Object[]> rows = IntStream.range(start, start + 100)
                    .mapToObj(time -> new Object[] {time % 7, 1.0, (long) time})
                    .toList();
            harness.release("trades", rows);
            harness.release("quotes", rows);
            assertThat(harness.output).noneMatch(change -> change.startsWith("failed"));
            harness.output.clear();
        }
    }

    @Test
    void aBandAndANullSafeKeyAreLeftToTheIndexes() {
        HashJoin.Spec join = only(
                HashJoin.Spec.class,
                "SELECT 1 FROM trades t" + TEN + "JOIN quotes q" + TEN
                        + "ON q.sym IS NOT DISTINCT FROM t.sym AND bid BETWEEN price - 1 AND price + 1");
        assertThat(join.condition()).isNull();
        assertThat(join.left().keys()).hasSize(1);
        assertThat(join.left().access().bounds()).hasSize(2);
    }

    @Test
    void notInAndAComparisonWithAnAverageTestNoPairs() {
        for (String condition :
                List.of("sym NOT IN (SELECT sym", "price > 1.1 * (SELECT AVG(bid)", "price >= ALL (SELECT bid")) {
            SemiJoin.Spec join = only(
                    SemiJoin.Spec.class,
                    "SELECT 1 FROM trades" + TEN + "WHERE " + condition + " FROM quotes" + TEN + ")");
            assertThat(join.kind()).isIn(SemiJoin.Kind.SEMI, SemiJoin.Kind.ANTI);
            assertThat(join.matches()).allMatch(match -> match.rest() == null);
        }
    }

    private static <T> T only(Class<T> type, String sql) {
        List<T> specs = Harness.plan(sql).plan().nodes().stream()
                .filter(Plan.Operation.class::isInstance)
                .map(node -> ((Plan.Operation) node).spec())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
        assertThat(specs).hasSize(1);
        return specs.get(0);
    }

    @Test
    void aSubqueryCorrelatedByEqualityIsGroupedByItsKey() {
        String sql = "SELECT ts FROM trades t" + TEN + "WHERE price > (SELECT MAX(bid) FROM quotes q" + TEN
                + "WHERE q.sym = t.sym)";
        assertThat(Harness.plan(sql).explanation())
                .contains("Join semi on", "Aggregate MAX(bid) by sym")
                .doesNotContain("outer.");
    }

    @Test
    void aSecondRowFailsAScalarSubquery() {
        Harness harness = new Harness(
                Harness.plan("SELECT (SELECT label FROM items i WHERE i.sym = t.sym) FROM trades t"), false);
        harness.commit(Op.INSERT, 1, "a");
        harness.release("trades", 1, 0.0, 1L);
        harness.commit(Op.INSERT, 1, "b");
        harness.release("trades", 2, 0.0, 2L);
        harness.release("trades", 1, 0.0, 3L);
        assertThat(harness.output).containsExactly("+('a')@1", "+(NULL)@2", "failed: 21000");
    }

    @Test
    void aSubqueryOverAWindowFromAStreamWithNoneIsRefusedWithBothFixes() {
        assertThatThrownBy(
                        () -> Harness.plan("SELECT 1 FROM trades WHERE price > (SELECT AVG(bid) FROM quotes [ROWS 9])"))
                .hasMessageContainingAll("line 1, column 36", "trades [RANGE 1 MINUTE]", "ROWTIME BETWEEN");
    }
}
