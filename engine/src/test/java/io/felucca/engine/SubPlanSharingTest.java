package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Type;
import io.felucca.engine.database.Plugins;
import io.felucca.session.Cursor;
import io.felucca.spi.Environment;
import io.felucca.spi.Plugin;
import io.felucca.spi.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Equal sub-plans run once, and no query can tell. */
@Timeout(60)
class SubPlanSharingTest {
    private static final String PAIRS = " FROM a [RANGE 9 MILLISECONDS] JOIN b [ROWS 6] ON a.k = b.k";
    private static final String SUMS = "SELECT k, SUM(v) FROM a [RANGE 12 MILLISECONDS] GROUP BY k";
    private static final String HOPS =
            "SELECT k, SUM(12 / v) FROM a [RANGE 8 MILLISECONDS SLIDE 4 MILLISECONDS] GROUP BY k";
    private static final List<String> QUERIES = List.of(
            SUMS,
            SUMS + " HAVING SUM(v) > 3",
            SUMS + " HAVING SUM(v) > 5 LIMIT 20",
            SUMS.replace("GROUP", "WHERE v > 1 GROUP") + " HAVING SUM(v) > 2",
            SUMS.replace("SELECT k, SUM(v)", "SELECT RSTREAM(k, SUM(v))").replace("GROUP", "WHERE v > 1 GROUP"),
            HOPS,
            HOPS + " HAVING SUM(12 / v) > 6",
            "SELECT a.v, b.v" + PAIRS,
            "SELECT MAX(a.v + b.v)" + PAIRS,
            "SELECT a.v, b.v" + PAIRS + " AND 6 / (a.v - b.v) > 0",
            "SELECT a.v, b.v, t.v" + PAIRS + " JOIN t ON t.k = b.k",
            "SELECT a.v, t.v FROM a JOIN t ON a.k = t.k",
            "SELECT t.v, u.v FROM a JOIN t ON a.k = t.k JOIN t u ON a.v = u.k",
            "SELECT k, v FROM a [ROWS 9] ORDER BY v, k LIMIT 3",
            "SELECT k, SUM(v) FROM a [SESSION 3 MILLISECONDS] GROUP BY k",
            "SELECT k, COUNT(*) FROM a [PARTITION BY k SESSION 3 MILLISECONDS] GROUP BY k",
            "SELECT a.v, b.v FROM a LEFT JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + 3",
            "SELECT v FROM a [ROWS 5] WHERE k NOT IN (SELECT k FROM b [RANGE 4 MILLISECONDS])",
            "SELECT v, (SELECT MAX(t.v) FROM t WHERE t.k < a.k) FROM a WHERE v > 1",
            "SELECT STREAM a.v, t.v FROM a [RANGE 6 MILLISECONDS SLIDE 3 MILLISECONDS] JOIN t ON a.k = t.k",
            "SELECT k FROM a [ROWS 4] EXCEPT ALL SELECT k FROM b [ROWS 3]",
            "SELECT v, SUM(v) OVER (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING) FROM a",
            "SELECT COUNT(*) FROM a WINDOW (v > 1) KEY (k) FOR 3 MILLISECONDS",
            "SELECT COUNTED(12 / v) FROM a [ROWS 4] WHERE COUNTED(k) < 3");

    private final Counted counted = new Counted();
    private final ManualClock clock = new ManualClock(1_000_000);
    private final Client client =
            new Client(new EmbeddedSessions(clock, Plugins.of(List.of(counted))).open("mem:test", Map.of()));

    @BeforeEach
    void create() {
        client.run(
                "CREATE STREAM a (k INT, v INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM b (k INT, v INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE TABLE t (k INT, v INT)");
    }

    @AfterEach
    void shutDown() {
        client.run("SHUTDOWN");
        client.close();
    }

    @Test
    void aViewThatIsUsedTwiceRunsOnce() {
        Cursor query = client.open("WITH w AS (SELECT COUNTED(v) AS c FROM a [RANGE 1 HOUR])"
                + " SELECT x.c, y.c FROM w x JOIN w y ON x.c = y.c");
        insert("a", 10, i -> "0, " + i + ", " + i);
        assertThat(client.flushed(query)).hasSize(10);
        assertThat(counted.calls).hasValue(10);
    }

    @Test
    void aChangingFunctionRunsForEachUse() {
        Cursor query = client.open("SELECT ISTREAM(x.r) FROM (SELECT RAND() AS r FROM a [ROWS 1]) x,"
                + " (SELECT RAND() AS r FROM a [ROWS 1]) y WHERE x.r <> y.r");
        String sum = "SELECT SUM(RAND()) FROM a";
        List<Cursor> sums = List.of(client.open(sum), client.open(sum));
        insert("a", 10, i -> "0, 0, " + i);
        assertThat(client.flushed(query)).hasSize(10);
        assertThat(client.flushed(sums.get(0))).isNotEqualTo(client.flushed(sums.get(1)));
    }

    @Test
    void queriesThatStartTogetherRunAJoinOnce() {
        String pairs = " FROM a [ROWS 1], b [ROWS 10] WHERE COUNTED(a.v + b.v) >= 0";
        Cursor first = client.open("SELECT COUNT(*)" + pairs);
        assertThat(client.rows("EXPLAIN SELECT MAX(a.v)" + pairs))
                .anyMatch(line -> line.matches(".*Join.*\\[shared with query " + first.queryId() + "]"));
        Cursor second = client.open("SELECT MAX(a.v)" + pairs);
        insert("b", 10, i -> "0, " + i + ", 0");
        client.run("ADVANCE STREAM b TO 100", "INSERT INTO a VALUES (0, 7, 1)");

        assertThat(client.flushed(first)).last().isEqualTo("10 u@1");
        assertThat(client.flushed(second)).last().isEqualTo("7 u@1");
        assertThat(counted.calls).hasValue(10);
        assertThat(client.rows("SELECT COUNT(shared_with), SUM(reused_rows) FROM sys.operators"))
                .containsExactly("2 11");
        assertThat(client.rows("EXPLAIN SELECT MAX(a.v)" + pairs))
                .noneMatch(line -> line.contains("shared with query"));
    }

    @Test
    void aCostlyCalculationIsSharedWheneverItsQueriesStarted() {
        String sql = "SELECT v FROM a WHERE COUNTED(v) >= 0";
        Cursor first = client.open(sql);
        insert("a", 10, i -> "0, " + i + ", " + i);
        client.run("FLUSH");
        Cursor second = client.open(sql);
        insert("a", 10, i -> "0, " + (10 + i) + ", " + (10 + i));

        assertThat(client.flushed(first)).hasSize(20);
        assertThat(client.flushed(second)).hasSize(10);
        assertThat(counted.calls).hasValue(20);
    }

    @Test
    void aQueryThatFallsFarBehindGoesOnAlone() {
        String pairs = " FROM a [ROWS 1], b [ROWS 1000]";
        client.run("CREATE MATERIALIZED VIEW late AS SELECT SUM(a.v + b.v) AS total" + pairs);
        Cursor prompt = client.open("SELECT MIN(a.v + b.v)" + pairs);
        insert("b", 1000, i -> "0, " + i + ", 0");
        client.run("ADVANCE STREAM b TO 1000", "FLUSH", "ALTER QUERY late PAUSE");
        assertThat(client.rows("SELECT COUNT(shared_with) FROM sys.operators")).containsExactly("2");

        insert("a", 399, i -> "0, " + i + ", " + (1 + i));
        client.run("FLUSH", "INSERT INTO a VALUES (0, 399, 400)");
        assertThat(client.flushed(prompt)).last().isEqualTo("399 u@400");
        assertThat(client.rows("SELECT COUNT(shared_with) FROM sys.operators")).containsExactly("0");
        client.run("ALTER QUERY late RESUME");
        assertThat(client.rows("SELECT total FROM late")).containsExactly("898500");
    }

    /** Each query has a twin that shares nothing. They come and go in groups, between bursts of rows and commits. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void sharingChangesNoOutput(int seed) {
        Random random = new Random(seed);
        List<Twins> open = new ArrayList<>();
        long[] now = {0, 0};
        long reused = 0;
        for (int burst = 0; burst < 60; burst++) {
            for (int count = burst % 20 == 0 ? 36 : random.nextInt(2); count > 0; count--) {
                String sql = QUERIES.get(random.nextInt(QUERIES.size())) + " OPTIONS (on_error = '"
                        + (random.nextInt(4) == 0 ? "fail" : "skip") + "'";
                open.add(new Twins(sql, client.open(sql + ")"), client.open(sql + ", share = false)")));
            }
            int stream = random.nextInt(2);
            insert(stream == 0 ? "a" : "b", 1 + random.nextInt(random.nextInt(8) == 0 ? 300 : 12), i -> {
                now[stream] += random.nextInt(20) == 0 ? 15 : random.nextInt(3);
                return random.nextInt(4) + ", " + (random.nextInt(40) == 0 ? 0 : 1 + random.nextInt(4)) + ", "
                        + now[stream];
            });
            switch (random.nextInt(6)) {
                case 0 -> client.run("INSERT INTO t VALUES (" + random.nextInt(4) + ", " + burst + ")");
                case 1 -> client.run("DELETE FROM t WHERE k = " + random.nextInt(4));
                case 2 -> client.run("ADVANCE STREAM a TO " + (now[0] += random.nextInt(6)));
                case 3 -> {
                    client.run("FLUSH");
                    reused += Long.parseLong(client.rows("SELECT SUM(reused_rows) FROM sys.operators")
                            .get(0));
                    open.remove(random.nextInt(open.size())).compareAndClose(client);
                }
                default -> {}
            }
        }
        client.run("CLOSE STREAM a", "CLOSE STREAM b", "FLUSH");
        open.forEach(twins -> twins.compareAndClose(client));
        assertThat(reused).isGreaterThan(1000);
    }

    @Test
    void queriesOnTheWallClockAgreeOnTheirSteps() {
        client.run("CREATE STREAM w (k INT, v INT)");
        List<Twins> open = new ArrayList<>();
        for (String query : QUERIES.subList(0, 7)) {
            String sql = query.replace("FROM a", "FROM w");
            open.add(new Twins(sql, client.open(sql), client.open(sql + " OPTIONS (share = false)")));
        }
        Random random = new Random(5);
        for (int row = 0; row < 2000; row++) {
            clock.moveTo(clock.millis() + random.nextInt(4));
            client.run("INSERT INTO w VALUES (" + random.nextInt(2) + ", " + (1 + random.nextInt(4)) + ")");
        }
        client.run("FLUSH");
        assertThat(client.rows(
                        "SELECT COUNT(*) >= 4 FROM sys.operators WHERE reused_rows > 0 OR shared_with IS NOT NULL"))
                .containsExactly("true");
        open.forEach(twins -> twins.compareAndClose(client));
    }

    private record Twins(String sql, Cursor sharing, Cursor alone) {
        void compareAndClose(Client client) {
            assertThat(outcome(client, sharing)).as(sql).isEqualTo(outcome(client, alone));
            sharing.close();
            alone.close();
        }

        /** The changes, the dead letters and any failure. */
        private static List<String> outcome(Client client, Cursor query) {
            List<String> outcome = new ArrayList<>();
            outcome.add(Client.failure(() -> outcome.addAll(client.flushed(query))));
            outcome.addAll(client.rows(
                    "SELECT data, cause FROM sys.dead_letters WHERE query_id = " + query.queryId() + " ORDER BY 1, 2"));
            return outcome;
        }
    }

    private void insert(String stream, int count, IntFunction<String> row) {
        client.run(IntStream.range(0, count)
                .mapToObj(row)
                .collect(Collectors.joining("), (", "INSERT INTO " + stream + " VALUES (", ")")));
    }

    /** {@code COUNTED(n)} is n. */
    private static final class Counted implements Plugin, ScalarFunction {
        final AtomicInteger calls = new AtomicInteger();

        @Override
        public List<ScalarFunction> functions() {
            return List.of(this);
        }

        @Override
        public String name() {
            return "COUNTED";
        }

        @Override
        public List<Type> parameters() {
            return List.of(Type.INTEGER);
        }

        @Override
        public Type result() {
            return Type.INTEGER;
        }

        @Override
        public Object call(Object[] arguments, Environment environment) {
            calls.incrementAndGet();
            return arguments[0];
        }
    }
}
