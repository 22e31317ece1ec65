package io.felucca.sql.finite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.spi.Environment;
import io.felucca.spi.TableFunction;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plug-in's table function in finite queries. */
class TableFunctionTest {
    private final MemoryTables tables = new MemoryTables();
    private int open;

    TableFunctionTest() {
        tables.functions = List.of(new UpTo());
    }

    /** The numbers from 1 to n, and their squares. It fails at 13 if that is the last. */
    private final class UpTo implements TableFunction {
        @Override
        public String name() {
            return "UP_TO";
        }

        @Override
        public List<Type> parameters() {
            return List.of(Type.BIGINT);
        }

        @Override
        public List<Field> columns() {
            return List.of(new Field("n", Type.BIGINT, false), new Field("square", Type.BIGINT, false));
        }

        @Override
        public Stream<Object[]> call(Object[] arguments, Environment environment) {
            long last = (Long) arguments[0];
            open++;
            return LongStream.rangeClosed(1, last).mapToObj(n -> row(n, last)).onClose(() -> open--);
        }

        private static Object[] row(long n, long last) {
            if (n == 13 && last == 13) {
                throw new IllegalStateException("unlucky");
            }
            return new Object[] {n, n * n};
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT * FROM TABLE(up_to(2)) | [[1, 1], [2, 4]]",
                "SELECT up_to.square FROM up_to(1 + 1) WHERE n > 1 | [[4]]",
                "SELECT b FROM TABLE(up_to(2)) AS u (a, b) | [[1], [4]]",
                "SELECT * FROM TABLE(up_to(NULL)) | []",
                "SELECT * FROM TABLE(up_to((SELECT 1))) | [[1, 1]]",
                "SELECT x, n FROM (VALUES 0, 2) v (x), LATERAL TABLE(up_to(x)) | [[2, 1], [2, 2]]",
                "SELECT * FROM (VALUES 0, 1) v (x), TABLE(up_to(v.x)) u | [[1, 1, 1]]",
                "SELECT x, n FROM (VALUES 0, 1) v (x) LEFT JOIN LATERAL TABLE(up_to(x)) ON TRUE | [[0, null], [1, 1]]",
                "SELECT x, n FROM (VALUES 1, 2) v (x) LEFT JOIN TABLE(up_to(x)) u ON n > 1 | [[1, null], [2, 2]]",
                "SELECT b.n FROM TABLE(up_to(2)) a CROSS JOIN TABLE(up_to(a.n)) b | [[1], [1], [2]]",
                "SELECT (SELECT SUM(square) FROM TABLE(up_to(x))) FROM (VALUES 2, 3) v (x) | [[5], [14]]",
                "SELECT n FROM TABLE(up_to(1000000000000)) LIMIT 1 | [[1]]"
            })
    void givesItsRows(String sql, String rows) {
        assertThat(tables.query(sql)).hasToString(rows);
        assertThat(open).isZero();
    }

    @Test
    void aParameterHasItsParametersType() {
        assertThat(tables.query("SELECT COUNT(*) FROM TABLE(up_to(?))", 3000)).containsExactly(List.of(3000L));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT * FROM TABLE(up_to(13)) | UP_TO(13) failed: unlucky",
                "SELECT * FROM TABLE(up_to(TRUE)) | UP_TO cannot take (BOOLEAN). It takes (BIGINT).",
                "SELECT * FROM TABLE(upto(1)) | there is no table function upto. Did you mean UP_TO?",
                "SELECT up_to(1) | UP_TO gives rows, so it stands in FROM",
                "SELECT * FROM TABLE(abs(1)) | ABS gives a value, not rows"
            })
    void namesTheCauseOfAFailure(String sql, String message) {
        assertThatThrownBy(() -> tables.query(sql)).hasMessageContaining(message);
        assertThat(open).isZero();
    }
}
