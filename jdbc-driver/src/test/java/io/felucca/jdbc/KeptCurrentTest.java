package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After every row, a continuous query's changes add up to the finite query's answer over a table with the window's rows.
 * The table is read in the order of arrival, so even the ties must fall alike.
 */
class KeptCurrentTest {
    private static final String COLUMNS = "(id INT NOT NULL, k INT, v INT, d DOUBLE, ts BIGINT";
    private static final double[] DOUBLES = {0.1, 0.1, 0.7, -3, 1e20, 1e-20, 5, 5, Double.NaN, Double.POSITIVE_INFINITY
    };
    private static final int ROWS = 60;

    /** Each window, and the same rows of a table of all the rows so far. */
    private static final Map<String, String> WINDOWS = Map.of(
            "", "TRUE",
            "[RANGE 6 MILLISECONDS]", "ts > (SELECT MAX(ts) FROM t) - 6",
            "WINDOW (v IS NULL OR v > 0) KEY (v, k)",
                    "(v IS NULL OR v > 0) AND id IN (SELECT MAX(id) FROM t GROUP BY v, k)");

    private static final List<String> FRAMES = List.of(
            "",
            "ROWS 2 PRECEDING",
            "ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING",
            "ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING EXCLUDE CURRENT ROW",
            "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING",
            "ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING",
            "RANGE 2 PRECEDING",
            "RANGE BETWEEN 3 PRECEDING AND 1 PRECEDING",
            "RANGE BETWEEN CURRENT ROW AND 2 FOLLOWING EXCLUDE TIES",
            "RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING");

    static List<String> queries() {
        List<String> queries = new ArrayList<>(List.of(
                "SELECT id, v FROM % ORDER BY v DESC, d LIMIT 3 OFFSET 2",
                "SELECT id, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) r FROM % QUALIFY r BETWEEN 2 AND 3",
                "SELECT * FROM (SELECT id, RANK() OVER (ORDER BY v NULLS FIRST) r FROM %) WHERE r < 4",
                "SELECT id, DENSE_RANK() OVER (PARTITION BY k ORDER BY d DESC) r FROM % QUALIFY r <= 2",
                "SELECT id FROM % QUALIFY DENSE_RANK() OVER (ORDER BY v + k) <= 2",
                "SELECT k, COUNT(*) FROM % GROUP BY k ORDER BY 2 DESC, 1 LIMIT 2",
                "SELECT k FROM % EXCEPT ALL SELECT v FROM % INTERSECT ALL SELECT d FROM %",
                "SELECT k, v, GROUPING(k, v), SUM(d), COUNT(DISTINCT d) FROM % GROUP BY CUBE (k, v)",
                "SELECT k, VAR_POP(d), STDDEV(v), COVAR_SAMP(d, v), CORR(v, ts), REGR_SLOPE(d, v), REGR_AVGY(d, v), MEDIAN(d), MODE(v),"
                        + " BIT_AND(v), BIT_XOR(v), BOOL_OR(v > 2), AVG(DISTINCT v), MIN(CAST(v AS VARCHAR)), ARG_MAX(id, v),"
                        + " ANY_VALUE(id), ARRAY_AGG(id ORDER BY v) FILTER (WHERE d > 0), LISTAGG(DISTINCT v) WITHIN GROUP (ORDER BY v),"
                        + " SUM(DISTINCT v * 1.5) FROM % GROUP BY k"));
        for (String order : List.of("PARTITION BY k ORDER BY ts", "ORDER BY v DESC", "ORDER BY ts, v")) {
            String window = " FROM % x WINDOW w AS (" + order;
            queries.add(
                    "SELECT id, ROW_NUMBER() OVER w, RANK() OVER w, DENSE_RANK() OVER w, LAG(id, 2, -1) OVER w, LEAD(id) OVER w,"
                            + " LAG(v) IGNORE NULLS OVER w, COUNT(v) OVER (ORDER BY ts, id ROWS 1 PRECEDING)" + window
                            + ")");
            queries.add(
                    "SELECT id, CUME_DIST() OVER w, NTILE(3) OVER w, LEAD(v, 2) IGNORE NULLS OVER w, LAG(id, MOD(id, 3)) OVER w"
                            + window + ")");
            // A RANGE of values needs a single sort key.
            FRAMES.stream()
                    .filter(frame -> !(order.contains(",") && frame.startsWith("RANGE")))
                    .forEach(frame -> queries.add(
                            "SELECT id, SUM(d) OVER w, MIN(v) OVER w, COUNT(DISTINCT v) OVER w, ARRAY_AGG(id) OVER w,"
                                    + " FIRST_VALUE(id) OVER w, LAST_VALUE(v) IGNORE NULLS OVER w" + window + " "
                                    + frame + ")"));
            queries.add(
                    "SELECT id, RANK() OVER w, LAG(v) IGNORE NULLS OVER w, LEAD(id, 2) OVER w, SUM(d) OVER w, MAX(v) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING)"
                            + window + ")");
        }
        return queries;
    }

    @ParameterizedTest
    @MethodSource("queries")
    void changesAddUpToTheFiniteAnswer(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:felucca:mem:kept-current;changelog=retract");
                Statement statement = connection.createStatement()) {
            try {
                statement.execute("CREATE STREAM s " + COLUMNS + ", WATERMARK FOR ts)");
                statement.execute("CREATE TABLE t " + COLUMNS + ", PRIMARY KEY (id))");
                List<Pair> pairs = new ArrayList<>();
                for (Map.Entry<String, String> window : WINDOWS.entrySet()) {
                    pairs.add(new Pair(
                            connection
                                    .createStatement()
                                    .executeQuery(sql.replace("%", "(SELECT * FROM s " + window.getKey() + ")")),
                            connection.prepareStatement(
                                    sql.replace("%", "(SELECT * FROM t WHERE " + window.getValue() + " ORDER BY id)")),
                            new ArrayList<>()));
                }
                play(connection, new Random(sql.hashCode()), pairs);
            } finally {
                statement.execute("SHUTDOWN");
            }
        }
    }

    private static void play(Connection connection, Random random, List<Pair> pairs) throws SQLException {
        List<PreparedStatement> inserts = List.of(
                connection.prepareStatement("INSERT INTO s VALUES (?, ?, ?, ?, ?)"),
                connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?)"));
        Statement flush = connection.createStatement();
        long time = 0;
        for (int id = 0; id < ROWS; id++) {
            time += random.nextInt(12) == 0 ? 4 : random.nextInt(2);
            Object[] row = {
                id, small(random, 2), small(random, 5), DOUBLES[random.nextInt(id % 20 == 19 ? 10 : 8)], time
            };
            for (PreparedStatement insert : inserts) {
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.execute();
            }
            flush.execute("FLUSH");
            for (Pair pair : pairs) {
                pair.compare("after row " + id);
            }
        }
    }

    private static Integer small(Random random, int bound) {
        return random.nextInt(7) == 0 ? null : random.nextInt(bound);
    }

    private record Pair(ResultSet changes, PreparedStatement finite, List<String> answer) {
        void compare(String when) throws SQLException {
            int width = finite.getMetaData().getColumnCount();
            while (changes.unwrap(ContinuousResultSet.class).poll(Duration.ZERO)) {
                String row = text(changes, width);
                assertThat(changes.getString("_op").equals("+") ? answer.add(row) : answer.remove(row))
                        .as("%s was in the answer", row)
                        .isTrue();
            }
            List<String> expected = new ArrayList<>();
            try (ResultSet rows = finite.executeQuery()) {
                while (rows.next()) {
                    expected.add(text(rows, width));
                }
            }
            assertThat(answer.stream().sorted().toList())
                    .as(when)
                    .isEqualTo(expected.stream().sorted().toList());
        }

        private static String text(ResultSet row, int width) throws SQLException {
            StringJoiner text = new StringJoiner(" | ");
            for (int column = 1; column <= width; column++) {
                text.add(row.getString(column));
            }
            return text.toString();
        }
    }
}
