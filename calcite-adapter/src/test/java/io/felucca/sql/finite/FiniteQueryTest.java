package io.felucca.sql.finite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.session.Cancellation;
import io.felucca.sql.codegen.TestEnvironment;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a finite query reads, holds and stops for. */
@Timeout(60)
class FiniteQueryTest {
    private static final int ROWS = 5000;

    private final MemoryTables tables = new MemoryTables();

    FiniteQueryTest() {
        tables.batchRows = 100;
        tables.add(RandomTables.relation("a"), RandomTables.rows(ROWS, new Random(1)));
        tables.add(RandomTables.relation("b"), RandomTables.rows(ROWS, new Random(2)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT s FROM a WHERE id = ?",
                "SELECT s FROM a WHERE ? + 1 = id",
                "SELECT s FROM a WHERE id IN (?, 8, 4000)",
                "SELECT s FROM a WHERE id BETWEEN ? AND 12",
                "SELECT s FROM (SELECT * FROM a) WHERE id = CAST(? AS BIGINT)",
                "SELECT b.s FROM b, a WHERE a.id = b.id AND a.id = ?",
                "SELECT b.s FROM a LEFT JOIN b ON a.id = b.k WHERE a.id = ?",
                "SELECT (SELECT COUNT(*) FROM b WHERE b.k = a.id) FROM a WHERE id = ?",
                "SELECT s FROM a WHERE id = (SELECT MAX(id) FROM b WHERE id < ?)"
            })
    void aLookupReadsFewRows(String sql) {
        assertThat(tables.query(sql, 7)).isNotEmpty();
        assertThat(tables.rowsRead).isLessThan(20);
    }

    @Test
    void aCorrelatedSubqueryReadsItsTableOnce() {
        tables.query("SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.n = a.id AND b.d > a.d)");
        assertThat(tables.rowsRead).isEqualTo(2 * ROWS);
    }

    @Test
    void commaJoinsBecomeHashJoinsWithNoCrossProduct() {
        String plan = tables.plan("SELECT x.s FROM a x, a y, b WHERE x.n = b.n AND y.k = b.k")
                .explanation(new TestEnvironment(), false);
        assertThat(plan).isEqualTo("""
                Hash inner join on k = k
                  Hash inner join on n = n
                    Scan a (n, s)
                    Scan b (k, n)
                  Scan a (k)""");
    }

    @Test
    void aLimitStopsTheRead() {
        assertThat(tables.query("SELECT id FROM a LIMIT ? OFFSET ?", 2, 3)).containsExactly(List.of(3L), List.of(4L));
        assertThat(tables.rowsRead).isEqualTo(tables.batchRows);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM a ORDER BY s",
                "SELECT id, COUNT(*) FROM a GROUP BY id",
                "SELECT COUNT(DISTINCT id) FROM a",
                "SELECT ARRAY_AGG(id) FROM a",
                "SELECT a.s, b.s FROM a JOIN b ON a.id = b.id",
                "SELECT id FROM a EXCEPT SELECT id FROM b",
                "SELECT id FROM a WHERE n IN (SELECT id FROM b)",
                "SELECT RANK() OVER (ORDER BY s) FROM a"
            })
    void tooMuchStateFailsTheStatement(String sql) {
        tables.maxStateBytes = 50_000;
        assertFails(sql, SqlState.OVER_LIMIT);
    }

    @Test
    void aSortWithALimitHoldsLittle() {
        tables.maxStateBytes = 50_000;
        assertThat(tables.query("SELECT id FROM a ORDER BY id DESC LIMIT 2"))
                .containsExactly(List.of(4999L), List.of(4998L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*) FROM a, b, a c, b e WHERE a.id + b.id + c.id + e.id < 0",
                "WITH RECURSIVE r(i) AS (VALUES (1) UNION ALL SELECT i FROM r) SELECT COUNT(*) FROM r"
            })
    void aRunawayQueryStopsAtItsTimeout(String sql) {
        tables.cancellation = new Cancellation(1);
        assertFails(sql, SqlState.TIMEOUT);
    }

    @Test
    void nowIsTheStartOfTheStatement() {
        assertThat(tables.query("SELECT NOW(), (SELECT CURRENT_TIMESTAMP)"))
                .containsExactly(List.of(Instant.ofEpochMilli(1500), Instant.ofEpochMilli(1500)));
    }

    private void assertFails(String sql, SqlState state) {
        assertThatThrownBy(() -> tables.query(sql))
                .isInstanceOfSatisfying(
                        FeluccaException.class,
                        failure -> assertThat(failure.state()).isEqualTo(state));
    }
}
