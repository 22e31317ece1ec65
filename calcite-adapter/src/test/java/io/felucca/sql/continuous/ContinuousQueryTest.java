package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.FeluccaException;
import io.felucca.api.Op;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContinuousQueryTest {
    private static Harness start(String sql) {
        return new Harness(Harness.plan(sql), false);
    }

    @Test
    void aChangingFunctionIsRetractedAsItWasReported() {
        Harness query = start("SELECT RAND() FROM trades [ROWS 2]");
        for (int time = 1; time <= 3; time++) {
            query.release("trades", 1, 1.0, time);
        }
        assertThat(query.output).hasSize(4);
        assertThat(query.output.get(2))
                .isEqualTo(query.output.get(0).replace('+', '-').replace("@1", "@3"));
    }

    @Test
    void aRowThatWaitsForAnotherStreamSeesTheTableAsOfItsRelease() {
        Harness query = start("SELECT ISTREAM(i.label) FROM trades t [NOW], items i, quotes q [ROWS 1]"
                + " WHERE t.sym = i.sym AND q.sym = t.sym");
        query.commit(Op.INSERT, 1, "old");
        query.release("quotes", 1, 1.0, 0);
        query.release("trades", 1, 1.0, 10);
        query.commit(Op.DELETE, 1, "old");
        query.commit(Op.INSERT, 1, "new");
        query.release("trades", 1, 1.0, 20);
        assertThat(query.output).isEmpty();
        query.end();
        assertThat(query.output).containsExactly("+('old')@10", "+('new')@20");
    }

    @Test
    void aRowFromAnIdleStreamTakesEffectAtTheClockUnlessItsWindowHasPassed() {
        Harness query =
                start("SELECT q.bid FROM trades t [ROWS 1], quotes q [RANGE 10 MILLISECONDS] WHERE t.sym = q.sym");
        query.idle("quotes");
        query.release("trades", 1, 1.0, 100);
        query.release("quotes", 1, 7.0, 90);
        query.release("quotes", 1, 8.0, 95);
        query.release("trades", 1, 1.0, 200);
        query.end();
        assertThat(query.output).containsExactly("+(8.0)@100", "-(8.0)@105");
        assertThat(query.diverted).containsExactly("(1, 7.0, 1970-01-01 00:00:00.090)");
    }

    @Test
    void aJoinBoundedByTimeKeepsRowsOnlyWhileTheyCanMatch() {
        Harness query = start(
                "SELECT t.price, q.bid FROM trades t, quotes q WHERE q.ROWTIME BETWEEN t.ROWTIME AND t.ROWTIME + INTERVAL '1' SECOND");
        query.release("trades", 1, 1.0, 0);
        query.release("quotes", 1, 2.0, 1000);
        query.release("quotes", 1, 3.0, 1001);
        for (int time = 10_000; time < 100_000_000; time += 10_000) {
            query.release("trades", 1, 1.0, time);
            query.release("quotes", 1, 1.0, time + 5000);
        }
        assertThat(query.output).containsExactly("+(1.0, 2.0)@1000");
        assertThat(query.stateBytes()).isLessThan(10_000);
    }

    @Test
    void theChangesBeforeAFailureAreReported() {
        Harness query = start("SELECT 10 / sym FROM trades");
        query.release("trades", List.of(new Object[] {5, 0, 1}, new Object[] {0, 0, 2}, new Object[] {2, 0, 3}));
        assertThat(query.output).containsExactly("+(2)@1", "failed: 22012");
    }

    @Test
    void aGroupWhoseSumOverflowsLeavesUntilItFitsAgain() {
        Harness query = new Harness(
                Harness.plan("SELECT SUM(CAST(price AS BIGINT) * 4611686018427387904) FROM trades [ROWS 2]"), true);
        query.release("trades", 1, 1.0, 1);
        query.release("trades", 1, 1.0, 2);
        query.release("trades", 1, 0.0, 3);
        assertThat(query.output)
                .containsExactly(
                        "+(NULL)@", "u(4611686018427387904)@1", "-(4611686018427387904)@2", "+(4611686018427387904)@3");
        assertThat(query.diverted).hasSize(1);
    }

    @Test
    void aWindowHoldsOnlyItsColumnsAndATimeForEachRow() {
        Harness query = start("SELECT sym, AVG(price) FROM trades [RANGE 1 HOUR] GROUP BY sym");
        List<Object[]> rows = new ArrayList<>();
        for (int time = 0; time < 50_000; time++) {
            rows.add(new Object[] {time % 10, 1.5, time});
        }
        query.release("trades", rows);
        assertThat(query.stateBytes()).isBetween(24L * rows.size(), 25L * rows.size());
    }

    @Test
    void explainShowsTheFilterBelowTheWindow() {
        assertThat(Harness.plan("SELECT sym, COUNT(*) FROM trades [RANGE 1 MINUTE] WHERE price > sym GROUP BY sym")
                        .explanation())
                .containsSubsequence(
                        "Changes, as updates by key (sym)",
                        "Aggregate COUNT(*) by sym",
                        "Window [RANGE 1 MINUTE]",
                        "Filter Price >",
                        "Stream trades");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM trades t, quotes q WHERE t.sym = q.sym                  | 42000 | column 25: joining streams trades and quotes
            SELECT * FROM trades t [ROWS 1], quotes q                             | 42000 | no window on quotes
            SELECT * FROM items i LEFT JOIN trades t ON t.sym = i.sym             | 42000 | Give it a window
            SELECT sym FROM trades ORDER BY sym                                   | 42000 | never ends
            SELECT WINDOW_END() FROM trades [ROWS 1]                              | 42000 | column 8: WINDOW_END() gives a bound
            SELECT * FROM trades, sys.streams                                      | 0A000 | sys.streams
            """)
    void whatCannotRunIsRefused(String sql, String state, String message) {
        assertThatThrownBy(() -> Harness.plan(sql))
                .isInstanceOfSatisfying(
                        FeluccaException.class,
                        e -> assertThat(e.state().code()).isEqualTo(state))
                .hasMessageStartingWith("line 1, column ")
                .hasMessageContaining(message);
    }
}
