package io.felucca.acceptance.joins;

import static io.felucca.acceptance.Sql.assertFails;
import static io.felucca.acceptance.Sql.next;
import static io.felucca.acceptance.Sql.rows;
import static io.felucca.acceptance.Sql.run;
import static io.felucca.acceptance.Sql.update;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The similarity index against comparing every pair. In these queries, {@code + 0} at the {@code #} hides the index. */
@Timeout(60)
class SimilarityIndexTest {
    private static final String NEAREST = "LATERAL (SELECT t.id FROM t ORDER BY DISTANCE(t.v, s.v)# LIMIT 3) n";

    private static final List<String> QUERIES = List.of(
            "SELECT s.id, t.id FROM s JOIN t ON SIMILARITY(s.v, t.v)# > 0.8",
            "SELECT s.id, t.id FROM s, t WHERE 0.1 >= DISTANCE(t.v, s.v)# AND t.id > s.k",
            "SELECT s.id, t.id FROM s LEFT JOIN t ON s.k = t.k AND SIMILARITY(s.v, t.v)# >= 0.5",
            "SELECT s.id, t.id FROM s JOIN t ON SIMILARITY(s.v, t.v)# >= 1",
            "SELECT * FROM (SELECT s.id, t.id AS other, DISTANCE(s.v, t.v)# AS d FROM s, t) WHERE d < 0.2",
            "SELECT s.id, t.id FROM s [ROWS 5] FULL JOIN t ON DISTANCE(s.v, t.v)# < 0.15 AND s.k > 0",
            "SELECT a.id, b.id FROM s a [ROWS 9] JOIN s b [RANGE 20 MILLISECONDS] ON SIMILARITY(a.v, b.v)# > 0.8",
            "SELECT a.id, b.id FROM s a JOIN s b ON SIMILARITY(a.v, b.v)# > 0.8 AND b.ts BETWEEN a.ts AND a.ts + 30",
            "SELECT s.id, t.id FROM s JOIN t ON SIMILARITY(CAST(s.v AS REAL ARRAY), CAST(t.v AS VARCHAR))# > 0.8",
            "SELECT id FROM s WHERE EXISTS (SELECT 1 FROM t WHERE SIMILARITY(s.v, t.v)# > 0.9)",
            "SELECT id FROM s [ROWS 7] WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.k = s.k AND DISTANCE(s.v, t.v)# < 0.1)",
            "SELECT id, (SELECT COUNT(*) FROM t WHERE SIMILARITY(s.v, t.v)# > 0.8) FROM s",
            "SELECT s.id, n.id FROM s, " + NEAREST,
            "SELECT s.id, n.id FROM s [ROWS 6] LEFT JOIN " + NEAREST + " ON TRUE",
            "SELECT s.id, n.id FROM s [RANGE 20 MILLISECONDS SLIDE 10 MILLISECONDS], " + NEAREST,
            "SELECT s.id, n.id, n.score FROM s [ROWS 4], LATERAL (SELECT id, SIMILARITY(s.v, v)# AS score FROM t"
                    + " WHERE t.k = s.k AND t.id <> s.id ORDER BY score DESC, id DESC LIMIT 2 OFFSET 1) n",
            "SELECT s.id, n.id FROM s, LATERAL (SELECT id FROM t WHERE SIMILARITY(s.v, v)# > 0.7"
                    + " ORDER BY DISTANCE(s.v, v)# LIMIT 2) n",
            "SELECT s.id, n.id FROM s [ROWS 3], LATERAL (SELECT id FROM s o [ROWS 20] WHERE o.id <> s.id"
                    + " ORDER BY SIMILARITY(o.v, s.v)# DESC NULLS LAST LIMIT 2) n",
            "SELECT id, (SELECT t.id FROM t ORDER BY DISTANCE(CAST(s.v AS REAL ARRAY), t.v)# LIMIT 1) FROM s",
            "SELECT s.id, t.id FROM s [ROWS 4], t"
                    + " QUALIFY RANK() OVER (PARTITION BY s.id ORDER BY DISTANCE(s.v, t.v)#) <= 2");

    private Connection connection;

    @BeforeEach
    void open() throws SQLException {
        connection = DriverManager.getConnection("jdbc:felucca:mem:" + UUID.randomUUID());
        run(
                connection,
                "CREATE STREAM s (id INT, k INT, v VECTOR, ts BIGINT, WATERMARK FOR ts)",
                "CREATE TABLE t (id INT PRIMARY KEY, k INT, v VECTOR)");
    }

    @AfterEach
    void close() throws SQLException {
        run(connection, "SHUTDOWN");
        connection.close();
    }

    @Test
    void explainNamesTheIndex() throws SQLException {
        for (String sql : QUERIES) {
            assertThat(plan(sql.replace("#", ""))).as(sql).contains("similarity index, exact");
            assertThat(plan(sql.replace("#", " + 0"))).as(sql).doesNotContain("similarity index");
        }
        assertThat(plan("SELECT s.id FROM s JOIN t ON SIMILARITY(s.v, t.v) < 0.2"))
                .doesNotContain("similarity index");
        assertThat(plan("SELECT s.id FROM s, " + NEAREST.replace("#", " DESC"))).doesNotContain("similarity index");
        assertThat(plan("SELECT s.id FROM s, " + NEAREST.replace("#", "") + " OPTIONS (index = 'approximate')"))
                .contains("Join the nearest by DISTANCE", "similarity index, approximate");
    }

    /** Vectors of three small whole numbers tie often, and some are zero. */
    @ParameterizedTest
    @ValueSource(ints = {3, 20})
    void theExactIndexGivesTheSameChangesAsEveryPair(int length) throws SQLException {
        List<ResultSet> indexed = new ArrayList<>();
        List<ResultSet> plain = new ArrayList<>();
        for (String sql : QUERIES) {
            indexed.add(start(sql.replace("#", "")));
            plain.add(start(sql.replace("#", " + 0")));
        }
        play(length);
        for (int i = 0; i < QUERIES.size(); i++) {
            List<String> expected = changes(plain.get(i));
            assertThat(expected).as(QUERIES.get(i)).isNotEmpty();
            assertThat(changes(indexed.get(i))).as(QUERIES.get(i)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20})
    void finiteQueriesGiveTheSameRowsByTheIndex(int length) throws SQLException {
        play(length);
        run(connection, "CREATE TABLE u (id INT, k INT, v VECTOR)", "INSERT INTO u SELECT id, k, v FROM s [HISTORY]");
        for (String continuous : QUERIES) {
            String sql = continuous
                    .replaceAll(" \\[.*?]", "")
                    .replaceAll("FROM s\\b(?! [ao]\\b)", "FROM u s")
                    .replaceAll("(FROM|JOIN) s ", "$1 u ");
            if (sql.matches(".*(ts|QUALIFY|AS d).*")) {
                continue;
            }
            assertThat(plan(sql.replace("#", ""))).as(sql).contains("similarity index, exact");
            assertThat(rows(connection, sql.replace("#", "")))
                    .as(sql)
                    .isNotEmpty()
                    .isEqualTo(rows(connection, sql.replace("#", " + 0")));
        }
    }

    @Test
    void theApproximateIndexTakesBackJustWhatItGave() throws SQLException {
        run(connection, "SET index = 'approximate'", "SET changelog = 'retract'");
        List<ResultSet> results = List.of(
                start("SELECT s.id, t.id FROM s [RANGE 30 MILLISECONDS] JOIN t ON SIMILARITY(s.v, t.v) > 0.6"),
                start("SELECT s.id, n.id FROM s [RANGE 30 MILLISECONDS], " + NEAREST.replace("#", "")));
        play(20);
        for (ResultSet result : results) {
            Map<String, Integer> counts = new HashMap<>();
            while (result.next()) {
                int change = result.getString("_op").equals("+") ? 1 : -1;
                assertThat(counts.merge(result.getInt(1) + " " + result.getInt(2), change, Integer::sum))
                        .isBetween(0, 1);
            }
            assertThat(counts.values()).hasSizeGreaterThan(100).containsOnly(0);
        }
    }

    /** The clusters overlap: a point is half as far again from its centre as that centre is from the origin. */
    @Test
    void theApproximateIndexFindsNearlyAllOfTheNearest() throws SQLException {
        Random random = new Random(5);
        float[][] centres = new float[50][];
        for (int i = 0; i < centres.length; i++) {
            centres[i] = around(new float[128], 1, random);
        }
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, 0, ?)")) {
            for (int id = 0; id < 5_000; id++) {
                insert.setInt(1, id);
                insert.setObject(2, around(centres[id % centres.length], 1.5, random));
                insert.addBatch();
            }
            insert.executeBatch();
        }
        List<ResultSet> results = new ArrayList<>();
        for (String sql : List.of(
                "SELECT s.id, n.id FROM s, " + NEAREST.replace("# LIMIT 3", " LIMIT 10"),
                "SELECT s.id, t.id FROM s JOIN t ON SIMILARITY(s.v, t.v) > 0.7")) {
            results.add(start(sql));
            results.add(start(sql + " OPTIONS (index = 'approximate')"));
        }
        for (int id = 0; id < 100; id++) {
            update(connection, "INSERT INTO s VALUES (?, 0, ?, 0)", id, around(centres[id % 50], 1.5, random));
        }
        run(connection, "CLOSE STREAM s");
        for (int i = 0; i < results.size(); i += 2) {
            List<String> exact = next(results.get(i), Integer.MAX_VALUE);
            List<String> found = next(results.get(i + 1), Integer.MAX_VALUE);
            found.retainAll(exact);
            assertThat(exact).hasSizeGreaterThan(500);
            assertThat((double) found.size() / exact.size()).isGreaterThan(0.95);
        }
    }

    @Test
    void theThresholdAndTheLimitMayBeParameters() throws SQLException {
        run(connection, "INSERT INTO t VALUES (1, 0, '[1, 0]'), (2, 0, '[1, 1]'), (3, 0, '[0, 1]')");
        PreparedStatement above = connection.prepareStatement("SELECT t.id FROM s, t WHERE SIMILARITY(s.v, t.v) > ?");
        above.setDouble(1, 0.6);
        PreparedStatement first =
                connection.prepareStatement("SELECT n.id FROM s, " + NEAREST.replace("# LIMIT 3", " LIMIT ?"));
        first.setInt(1, 2);
        List<ResultSet> results = List.of(above.executeQuery(), first.executeQuery());
        run(connection, "INSERT INTO s VALUES (1, 0, '[0, 5]', 1)", "CLOSE STREAM s");
        for (ResultSet result : results) {
            assertThat(next(result, 9)).containsExactlyInAnyOrder("2 +", "3 +");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s JOIN t ON SIMILARITY(s.v, t.v) > 0.9", "s, " + NEAREST})
    void vectorsOfAnotherLengthFailAsTheyWouldWithNoIndex(String from) throws SQLException {
        run(connection, "INSERT INTO t VALUES (1, 0, '[1, 0]'), (2, 0, '[1, 0, 0]')");
        String sql = "SELECT s.id FROM " + from.replace("#", "");
        ResultSet failing = start(sql);
        ResultSet skipping = start(sql + " OPTIONS (on_error = 'skip')");
        run(connection, "INSERT INTO s VALUES (7, 0, '[2, 0]', 1)", "CLOSE STREAM s");
        assertFails("22000", "different lengths", () -> next(failing, 9));
        assertThat(next(skipping, 9)).containsExactly("7 +");
        assertThat(rows(connection, "SELECT COUNT(*) FROM sys.dead_letters")).containsExactly("1");
    }

    /** Random rows and commits, after which every window runs empty. */
    private void play(int length) throws SQLException {
        Random random = new Random(length);
        for (int id = 0; id < 150; id++) {
            int some = random.nextInt(id + 1);
            switch (random.nextInt(8)) {
                case 0 -> update(connection, "DELETE FROM t WHERE id BETWEEN ? AND ?", some, some + 5);
                case 1 -> update(connection, "UPDATE t SET v = ? WHERE MOD(id, 20) = ?", small(length, random), some);
                default -> update(connection, "INSERT INTO t VALUES (?, ?, ?)", id, id % 3, small(length, random));
            }
            update(connection, "INSERT INTO s VALUES (?, ?, ?, ?)", id, some % 3, small(length, random), 2 * id);
        }
        run(connection, "ADVANCE STREAM s TO 1000", "CLOSE STREAM s");
    }

    private static float[] small(int length, Random random) {
        float[] vector = new float[length];
        for (int i = 0; i < 3; i++) {
            vector[random.nextInt(length > 3 && i > 0 ? length : 3)] = random.nextInt(5) - 2;
        }
        return random.nextInt(25) == 0 ? null : vector;
    }

    private static float[] around(float[] centre, double spread, Random random) {
        float[] vector = centre.clone();
        for (int i = 0; i < vector.length; i++) {
            vector[i] += (float) (spread * random.nextGaussian());
        }
        return vector;
    }

    private ResultSet start(String sql) throws SQLException {
        return connection.createStatement().executeQuery(sql);
    }

    private String plan(String sql) throws SQLException {
        return String.join("\n", rows(connection, "EXPLAIN " + sql));
    }

    /** The changes with their times. Those of one time are in no particular order. */
    private static List<String> changes(ResultSet result) throws SQLException {
        List<String> changes = new ArrayList<>();
        while (result.next()) {
            StringBuilder change = new StringBuilder();
            for (int i = result.getMetaData().getColumnCount(); i > 0; i--) {
                change.append(result.getString(i)).append(' ');
            }
            changes.add(change.toString());
        }
        return changes.stream().sorted().toList();
    }
}
