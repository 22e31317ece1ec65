package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.engine.database.Plugins;
import io.felucca.session.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Seeded random queries give the same answers whether their functions claim to be costly or cheap. */
@Timeout(120)
class CostlyPlansTest {
    private static final int QUERIES = 60;

    private static final List<String> WINDOWS = List.of(
            "",
            "[NOW]",
            "[ROWS 4]",
            "[RANGE 6 MILLISECONDS]",
            "[PARTITION BY k ROWS 2]",
            "[RANGE 6 MILLISECONDS SLIDE 6 MILLISECONDS]",
            "[RANGE 9 MILLISECONDS SLIDE 3 MILLISECONDS]",
            "[RANGE 2 MILLISECONDS SLIDE 5 MILLISECONDS]",
            "[ROWS 4 SLIDE 2]",
            "[SESSION 3 MILLISECONDS]");
    private static final List<String> SOURCES = List.of(
            "s a %s",
            "(SELECT k, SCORE(v) AS v, ts FROM s %s) a",
            "(SELECT k + 0 AS k, v + part AS v FROM s %s, TABLE(PARTS(v))) a",
            "(SELECT k, v FROM s %s WHERE SCORE(v) > 2) a");
    private static final List<String> JOINS = List.of(
            "",
            " JOIN t ON a.k = t.k",
            " JOIN t ON a.k < t.k AND t.w > 1",
            " JOIN t ON SCORE(a.v + t.w) > 4",
            " JOIN t ON SCORE(a.v) = t.w",
            " LEFT JOIN t ON a.k = t.k AND SCORE(a.v + t.w) > 4",
            ", TABLE(PARTS(a.v)) p, t",
            " LEFT JOIN LATERAL TABLE(PARTS(a.v)) p ON TRUE JOIN t ON t.k = a.k",
            " JOIN s b [ROWS 3] ON a.k = b.k");
    private static final List<String> FILTERS = List.of(
            "TRUE",
            "a.k = 1",
            "SCORE(a.v) > 3 AND ABS(a.k) < 2",
            "a.v > 5 AND a.k <> 0",
            "SCORE(a.v) > 6 OR a.k = 2",
            "SCORE(a.v) > 3 AND EXISTS (SELECT 1 FROM t u WHERE u.k = a.k)");
    private static final List<String> FORMS = List.of(
            "SELECT a.k, a.v FROM %s",
            "SELECT a.k, SCORE(a.v + 1) FROM %s",
            "SELECT ISTREAM(a.k, a.v) FROM %s",
            "SELECT RSTREAM(a.k, SCORE(a.v)) FROM %s",
            "SELECT STREAM a.k, a.v FROM %s",
            "SELECT COUNT(*), SUM(SCORE(a.v)) FROM %s",
            "SELECT a.k, COUNT(*), MAX(SCORE(a.v)) FROM %s GROUP BY a.k",
            "SELECT a.k, MAX(SCORE(a.v)) FROM %s GROUP BY a.k HAVING COUNT(*) > 1 AND a.k > 0",
            "SELECT a.k, COUNT(*) FROM %s GROUP BY ROLLUP (a.k)");

    @Test
    void noRuleChangesAnAnswer() {
        Random random = new Random(1);
        List<String> queries = IntStream.range(0, QUERIES)
                .mapToObj(i -> pick(FORMS, random)
                        .formatted(pick(SOURCES, random).formatted(pick(WINDOWS, random)) + pick(JOINS, random)
                                + " WHERE " + pick(FILTERS, random)))
                .toList();
        Map<String, Object> expected = answers(10, queries);
        Map<String, Object> found = answers(1e7, queries);

        queries.forEach(sql -> assertThat(found.get(sql)).as(sql).isEqualTo(expected.get(sql)));
        assertThat(expected.values().stream().filter(rows -> rows instanceof List<?> list && !list.isEmpty()))
                .hasSizeGreaterThan(QUERIES / 2);
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Each query's changes, sorted since a join's come in any order within a step; or why it was refused. */
    private static Map<String, Object> answers(double cost, List<String> queries) {
        Client client =
                new Client(new EmbeddedSessions(new ManualClock(1000), Plugins.of(List.of(new CostlyPlugin(cost))))
                        .open("mem:test", Map.of()));
        client.run(
                "CREATE STREAM s (k INT, v INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE TABLE t (k INT, w INT)",
                "INSERT INTO t VALUES (0, 1), (1, 2), (1, 5), (3, 7)");
        Map<String, Object> answers = new HashMap<>();
        Map<String, Cursor> cursors = new HashMap<>();
        for (String sql : queries) {
            answers.put(sql, Client.failure(() -> cursors.put(sql, client.open(sql))));
        }
        Random random = new Random(2);
        for (int batch = 0, time = 0; batch < 12; batch++) {
            List<String> rows = new ArrayList<>();
            for (int row = random.nextInt(6); row >= 0; row--) {
                time += random.nextInt(random.nextInt(8) == 0 ? 20 : 3);
                rows.add("(" + random.nextInt(4) + ", " + random.nextInt(30) + ", " + time + ")");
            }
            client.run("INSERT INTO s VALUES " + String.join(", ", rows));
            if (batch % 3 == 1) {
                client.run("UPDATE t SET k = MOD(k + 1, 4) WHERE w = " + (batch % 2 == 0 ? 2 : 5));
            }
        }
        client.run("CLOSE STREAM s");
        cursors.forEach((sql, cursor) -> answers.put(
                sql, Client.read(cursor, Integer.MAX_VALUE).stream().sorted().toList()));
        client.run("SHUTDOWN");
        return answers;
    }
}
