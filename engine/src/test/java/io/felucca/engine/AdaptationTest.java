package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.session.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Filters and joins follow what they measure, and give the same output as when they do not. */
class AdaptationTest extends EngineTest {
    private static final String FIXED = " OPTIONS (adaptive = false)";

    @Test
    void aThreeWayJoinReordersItselfWhenSelectivitiesSwap() {
        client.run(
                "CREATE STREAM a (x INT, y INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM b (x INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM c (y INT, ts BIGINT, WATERMARK FOR ts)");
        String sql = "SELECT ISTREAM(a.ts, b.ts, c.ts) FROM a [NOW], b [ROWS 200], c [ROWS 200]"
                + " WHERE a.x = b.x AND a.y = c.y";
        Cursor adaptive = client.open(sql);
        Cursor fixed = client.open(sql + FIXED);
        // Both windows hold 10 keys 20 times. A key from 1,000 has a match once in 100 times.
        insert("b", 200, i -> i % 10 + ", 0");
        insert("c", 200, i -> i % 10 + ", 0");
        client.run("ADVANCE STREAM b TO 100000", "ADVANCE STREAM c TO 100000");
        Random random = new Random(1);

        insert("a", 5000, i -> random.nextInt(1000) + ", " + random.nextInt(10) + ", " + (1 + i));
        assertThat(join(adaptive, "present_order")).startsWith("a probes b then c;");
        insert("a", 5000, i -> random.nextInt(10) + ", " + random.nextInt(1000) + ", " + (5001 + i));
        assertThat(join(adaptive, "present_order")).startsWith("a probes c then b;");

        assertThat(join(adaptive, "reorders")).isEqualTo("1");
        assertThat(join(fixed, "present_order")).startsWith("a probes b then c;");
        assertThat(client.flushed(adaptive)).hasSizeGreaterThan(30_000).isEqualTo(client.flushed(fixed));

        assertThat(3 * Long.parseLong(join(adaptive, "probes"))).isLessThan(Long.parseLong(join(fixed, "probes")));
    }

    @Test
    void lookupsInTwoTablesChangePlaces() {
        client.run(
                "CREATE STREAM s (x INT, y INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE TABLE t (x INT PRIMARY KEY)",
                "CREATE TABLE u (y BIGINT, copy INT)");
        insert("t", 10, Integer::toString);
        insert("u", 20, i -> i % 10 + ", " + i);
        String sql = "SELECT ts, copy FROM s JOIN t ON s.x = t.x JOIN u ON s.y = u.y";
        Cursor adaptive = client.open(sql);
        Cursor fixed = client.open(sql + FIXED);

        insert("s", 10_000, i -> i % 1000 + ", " + i % 10 + ", " + i);
        assertThat(measured(adaptive, "Lookup", "present_order")).isEqualTo("s probes t then u");
        insert("s", 10_000, i -> i % 10 + ", " + i % 1000 + ", " + (10_000 + i));
        assertThat(measured(adaptive, "Lookup", "present_order")).isEqualTo("s probes u then t");

        assertThat(measured(fixed, "Lookup", "probes")).isEqualTo("30100");
        assertThat(Long.parseLong(measured(adaptive, "Lookup", "probes"))).isLessThan(26_000);
        assertThat(client.flushed(adaptive)).hasSize(400).isEqualTo(client.flushed(fixed));
    }

    @Test
    void theFirstOrderOfAJoinFollowsRatesAndSizes() {
        client.run(
                "CREATE STREAM fast (k INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM slow (k INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE TABLE t (k INT)");
        insert("fast", 101, i -> "1, " + 10 * i);
        insert("slow", 11, i -> "1, " + 1000 * i);
        insert("t", 500, Integer::toString);
        String sql = "SELECT fast.k FROM fast [RANGE 1 MINUTE], slow [RANGE 1 MINUTE], t"
                + " WHERE fast.k = slow.k AND slow.k = t.k";

        assertThat(String.join("\n", client.rows("EXPLAIN " + sql)))
                .contains("[first order: slow, t, fast]", "state 6560 rows", "Stream fast  [rate 100/s]")
                .contains("Window [RANGE 1 MINUTE]  [rate 1/s, state 60 rows]", "Table t  [500 rows]");
        assertThat(join(client.open(sql), "present_order"))
                .isEqualTo("fast probes slow then t; slow probes t then fast; t probes slow then fast");
    }

    @Test
    void aFilterPutsItsMostSelectiveTermFirst() {
        client.run("CREATE STREAM s (x INT, y INT, ts BIGINT, WATERMARK FOR ts)");
        String sql = "SELECT ts FROM s WHERE MOD(x, 1000) = 0 AND MOD(y, 1000) = 0";
        Cursor adaptive = client.open(sql);
        Cursor fixed = client.open(sql + FIXED);

        insert("s", 12_000, i -> i + ", 0, " + i);
        assertThat(filter(adaptive, "present_order")).isEqualTo("MOD(x, 1000) = 0, then MOD(y, 1000) = 0");
        insert("s", 40_000, i -> "0, " + i + ", " + (12_000 + i));
        assertThat(filter(adaptive, "present_order")).isEqualTo("MOD(y, 1000) = 0, then MOD(x, 1000) = 0");

        assertThat(filter(fixed, "probes")).isEqualTo("92012");
        assertThat(Long.parseLong(filter(adaptive, "probes"))).isLessThan(92_012);
        assertThat(client.flushed(adaptive)).hasSize(52).isEqualTo(client.flushed(fixed));
    }

    @Test
    void theOrderOfTermsChangesNoError() {
        client.run("CREATE STREAM s (u INT, v INT, w INT, ts BIGINT, WATERMARK FOR ts)");
        String sql = "SELECT ts FROM s WHERE v + 0 <> 0 AND 10 / v > 1 AND 10 / u > 1 AND 10 / w > 1"
                + " OPTIONS (on_error = 'skip'";
        List<Cursor> queries = List.of(client.open(sql + ")"), client.open(sql + ", adaptive = false)"));
        List<String> passed = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        Random random = new Random(2);
        insert("s", 30_000, i -> {
            int[] values = random.ints(3, 0, 12).map(each -> Math.min(each, 2)).toArray();
            // Each term in turn is the one that drops nearly every row.
            values[i / 10_000] = random.nextInt(200) == 0 ? values[i / 10_000] : 20;
            if (values[1] != 0 && values[i / 10_000] != 20) {
                (values[0] == 0 || values[2] == 0 ? failed : passed).add("" + i);
            }
            return values[0] + ", " + values[1] + ", " + values[2] + ", " + i;
        });

        assertThat(filter(queries.get(0), "reorders")).isNotEqualTo("0");
        for (Cursor query : queries) {
            assertThat(client.flushed(query))
                    .isEqualTo(passed.stream().map(ts -> ts + " +@" + ts).toList());
            assertThat(client.rows("SELECT data FROM sys.dead_letters WHERE query_id = " + query.queryId()))
                    .map(row -> row.replaceAll(".*, |\\)", ""))
                    .isNotEmpty()
                    .isEqualTo(failed);
        }
    }

    @Test
    void changingFunctionsAndTwoSimpleTermsKeepTheirOrder() {
        client.run("CREATE STREAM s (x INT, y INT, ts BIGINT, WATERMARK FOR ts)");
        for (String condition : List.of("x > 1 AND y < 5", "MOD(x, 2) = 0 AND RAND() < 0.5 AND MOD(y, 2) = 0")) {
            assertThat(filter(client.open("SELECT x FROM s WHERE " + condition), "present_order"))
                    .isEqualTo("NULL");
        }
    }

    private String join(Cursor query, String column) {
        return measured(query, "Join", column);
    }

    private String filter(Cursor query, String column) {
        return measured(query, "Filter", column);
    }

    private String measured(Cursor query, String operator, String column) {
        client.run("FLUSH");
        return String.join(
                "|",
                client.rows("SELECT " + column + " FROM sys.operators WHERE query_id = " + query.queryId()
                        + " AND operator LIKE '" + operator + "%'"));
    }

    private void insert(String target, int count, IntFunction<String> row) {
        for (int from = 0; from < count; from += 1000) {
            client.run(IntStream.range(from, Math.min(count, from + 1000))
                    .mapToObj(row)
                    .collect(Collectors.joining("), (", "INSERT INTO " + target + " VALUES (", ")")));
        }
    }
}
