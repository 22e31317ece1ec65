package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import io.felucca.session.Prepared;
import io.felucca.session.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named queries beside other threads, transactions, sources and the wall clock. */
class NamedQueryTest extends EngineTest {
    /** Inserts the numbers from {@code from} up to {@code to} as one batch. */
    private static void insert(Prepared insert, long from, long to) {
        Batch rows = new Batch(List.of(Type.BIGINT), (int) (to - from));
        for (long value = from; value < to; value++) {
            rows.column(0).setLong(rows.addRow(), value);
        }
        insert.execute(rows, new Cancellation(0));
    }

    private static Prepared insertInto(String stream, Client client) {
        return client.session().prepare("INSERT INTO " + stream + " VALUES (?)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TABLE", "STREAM"})
    void noRowIsLostOrRepeatedWhileAQueryIsAltered(String kind) {
        client.run(
                "CREATE STREAM s (v BIGINT)",
                "CREATE " + kind + " target (v BIGINT, version INT)",
                "CREATE MATERIALIZED VIEW spans AS SELECT version, MIN(v) AS low, MAX(v) AS high, COUNT(*) AS n"
                        + " FROM target GROUP BY version",
                // A second filter on the stream puts both behind its predicate index.
                "CREATE STREAM none AS SELECT v FROM s WHERE v < 0",
                "CREATE MATERIALIZED VIEW nothing AS SELECT v FROM s WHERE v < 0",
                "CREATE QUERY q AS INSERT INTO target SELECT v, 0 FROM s WHERE v >= 0");
        AtomicBoolean going = new AtomicBoolean(true);
        AtomicLong inserted = new AtomicLong();
        AtomicLong allowed = new AtomicLong();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try (Client other = connect("mem:test", Map.of())) {
                Prepared insert = insertInto("s", other);
                while (going.get()) {
                    if (inserted.get() < allowed.get()) {
                        insert(insert, inserted.get(), inserted.get() + 3);
                        inserted.addAndGet(3);
                    }
                    Thread.onSpinWait();
                }
            }
        });
        Random random = new Random(5);
        for (int version = 1; version <= 40; version++) {
            long before = inserted.get();
            allowed.set(before + 600);
            await(() -> inserted.get() > before || writer.isDone());
            client.run(
                    switch (random.nextInt(5)) {
                        case 0 -> "ALTER QUERY q PAUSE";
                        case 1 -> "ALTER QUERY q RESUME";
                        case 2 -> "ALTER QUERY q SET (priority = " + version + ")";
                        default -> "ALTER QUERY q AS SELECT v, " + version + " FROM s WHERE v >= 0";
                    });
        }
        going.set(false);
        writer.join();
        client.run("ALTER QUERY q RESUME");

        // Each version wrote one unbroken run of the numbers, which starts where the one before it stops.
        long next = 0;
        List<String> spans = client.rows("SELECT low, high, n FROM spans ORDER BY version");
        for (String span : spans) {
            long count = Long.parseLong(span.substring(span.lastIndexOf(' ') + 1));
            assertThat(span).isEqualTo(next + " " + (next + count - 1) + " " + count);
            next += count;
        }
        assertThat(next).isEqualTo(inserted.get());
        assertThat(spans).hasSizeGreaterThan(5);
    }

    @Test
    void aPausedQuerySpillsItsInputAndHoldsNobodyUp() {
        client.run(
                "CREATE STREAM s (v BIGINT)",
                "CREATE TABLE t (k BIGINT PRIMARY KEY)",
                "CREATE MATERIALIZED VIEW m AS SELECT COUNT(*) AS n, SUM(v) AS total FROM s JOIN t ON MOD(v, 2) = k",
                "INSERT INTO t VALUES (0)",
                "ALTER QUERY m PAUSE");
        Prepared insert = insertInto("s", client);
        for (long from = 0; from < 1_000_000; from += 10_000) {
            insert(insert, from, from + 10_000);
        }
        client.run("INSERT INTO t VALUES (1)", "INSERT INTO s VALUES (1)", "CLOSE STREAM s", "FLUSH");
        assertThat(client.rows("SELECT backlog_rows, spilled_bytes > 10000000 FROM sys.queries"))
                .containsExactly("1000002 true");

        client.run("ALTER QUERY m RESUME");
        assertThat(client.rows("SELECT * FROM m")).containsExactly("500001 " + (499_999L * 500_000 + 1));
    }

    @Test
    void queriesThatWaitForALockHoldUpNeitherThePoolNorTheLocksOwner() {
        client.run(
                "CREATE STREAM s (v BIGINT)",
                "CREATE TABLE t (k INT PRIMARY KEY, n BIGINT)",
                "INSERT INTO t VALUES (0, -1)",
                "CREATE MATERIALIZED VIEW copied AS SELECT n FROM t",
                "CREATE MATERIALIZED VIEW counted AS SELECT COUNT(*) AS n FROM s");
        for (int i = 0; i < Runtime.getRuntime().availableProcessors() + 2; i++) {
            client.run("CREATE QUERY q" + i + " AS INSERT INTO t SELECT 0, v FROM s WHERE MOD(v, 100000) = 99999");
        }
        try (Client owner = connect("mem:test", Map.of())) {
            owner.session().setAutoCommit(false);
            owner.run("UPDATE t SET n = -2");
            Prepared insert = insertInto("s", client);
            for (long from = 0; from < 1_000_000; from += 20_000) {
                insert(insert, from, from + 20_000);
            }
            assertThat(owner.rows("SELECT counted.n, copied.n FROM counted, copied"))
                    .containsExactly("1000000 -1");
            assertThat(client.rows("SELECT waiting_for FROM sys.queries WHERE name = 'q0'"))
                    .singleElement()
                    .asString()
                    .contains("k = 0", "not committed");
            owner.run("INSERT INTO s VALUES (0)", "COMMIT");
        }
        client.run("FLUSH");
        assertThat(client.rows("SELECT n FROM t")).containsExactly("999999");
    }

    @Test
    void flushPassesThroughAChainWhoseLastReaderIsTheCaller() {
        client.run(
                "CREATE STREAM numbers (v INT, ts BIGINT, WATERMARK FOR ts) WITH (connector = 'numbers', count = 900000)",
                "CREATE STREAM a (v INT)",
                "CREATE STREAM b AS SELECT v FROM a");
        Cursor reader = client.open("SELECT v FROM b OPTIONS (backpressure = true)");
        client.run("CREATE QUERY q AS INSERT INTO a SELECT v FROM numbers", "FLUSH");
        long rows = 0;
        for (Batch batch = reader.poll(0); batch != null; batch = reader.poll(0)) {
            rows += batch.size();
        }
        assertThat(rows).isEqualTo(900_000);
    }

    @Test
    void aQueryOutlivesItsConnectionAndKeepsItsSettings() {
        client.run("CREATE STREAM s (v INT)", "CREATE TABLE t (v INT)");
        try (Client other = connect("mem:test", Map.of())) {
            other.run("SET on_error = 'fail'", "CREATE QUERY strict AS INSERT INTO t SELECT 6 / v FROM s");
        }
        client.run("CREATE QUERY lenient AS INSERT INTO t SELECT 60 / v FROM s", "INSERT INTO s VALUES (2), (0), (3)");
        assertThat(client.run("FLUSH").warnings().stream().map(Warning::message))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("query strict has failed"),
                        second -> assertThat(second).startsWith("query lenient").contains("sys.dead_letters"));
        assertThat(client.run("FLUSH").warnings()).isEmpty();
        assertThat(client.rows("SELECT v FROM t")).containsExactlyInAnyOrder("3", "30", "20");
    }

    @Test
    void aDerivedStreamOfASourceStartsAnewForEachQuery() {
        client.run(
                "CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts) WITH (connector = 'numbers', times = '1 2 11 25')",
                "CREATE STREAM tens (n) AS SELECT COUNT(*) FROM s [RANGE 10 MILLISECONDS SLIDE 10 MILLISECONDS]",
                "CREATE STREAM again AS SELECT n FROM tens WHERE n > 0",
                "CREATE MATERIALIZED VIEW total AS SELECT SUM(n) AS n FROM again");
        for (int run = 0; run < 2; run++) {
            assertThat(client.rows("SELECT n, ROWTIME FROM again"))
                    .containsExactly("2 9 +@9", "1 19 +@19", "1 29 +@29");
        }
        assertThat(client.rows("SELECT SUM(n) FROM tens [RANGE 20 MILLISECONDS SLIDE 20 MILLISECONDS]"))
                .containsExactly("3 +@20", "1 +@40");
        assertThat(client.rows("SELECT n, ROWTIME FROM tens [HISTORY]")).containsExactly("2 9", "1 19", "1 29");
        assertThat(client.rows("SELECT n FROM total")).containsExactly("4");
        assertThat(plugin.openReaders).hasValue(0);
    }

    @Test
    void windowsOnADerivedStreamExpireByTheWallClock() {
        client.run(
                "CREATE STREAM s (v INT)", "CREATE STREAM d AS SELECT v FROM s", "CREATE STREAM e AS SELECT v FROM d");
        Cursor query = client.open("SELECT v FROM e [RANGE 1 SECOND]");
        client.run("INSERT INTO s VALUES (1)");
        assertThat(Client.read(query, 1)).containsExactly("1 +@1000000");
        clock.moveTo(START + 1000);
        assertThat(Client.read(query, 1)).containsExactly("1 -@1001000");
    }

    @Test
    void aDerivedStreamIsIdleWhileItsSourceIs() {
        client.run(
                "CREATE STREAM a (v INT, ts BIGINT, WATERMARK FOR ts) WITH (idle_timeout = '1 second')",
                "CREATE STREAM b (v INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM d AS SELECT v FROM a");
        Cursor query = client.open("SELECT v FROM d UNION ALL SELECT v FROM b");
        client.run("INSERT INTO b VALUES (1, 5)");
        assertThat(client.flushed(query)).isEmpty();
        clock.moveTo(START + 1000);
        assertThat(client.flushed(query)).containsExactly("1 +@5");

        client.run("INSERT INTO a VALUES (2, 6)", "FLUSH", "INSERT INTO b VALUES (3, 9)");
        assertThat(client.flushed(query)).containsExactly("2 +@6");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT v FROM s WHERE v > 1",
                "SELECT ISTREAM(SUM(v) AS v) FROM s [RANGE 3 MILLISECONDS]",
                "SELECT SUM(v) AS v FROM s [RANGE 2 MILLISECONDS SLIDE 2 MILLISECONDS]",
                "SELECT RSTREAM(v) FROM s [ROWS 2]"
            })
    void whatFollowsADerivedStreamDoesNotDependOnBatching(String derived) {
        Random random = new Random(derived.length());
        int[] time = {0};
        List<String> rows = IntStream.range(0, 300)
                .mapToObj(i -> "(" + random.nextInt(4) + ", " + (time[0] += random.nextInt(3)) + ")")
                .toList();
        List<List<String>> results = new ArrayList<>();
        for (int size : new int[] {1, 7, rows.size()}) {
            client.run("CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)", "CREATE STREAM d AS " + derived);
            Cursor query = client.open("SELECT COUNT(*), SUM(v) FROM d [RANGE 4 MILLISECONDS]");
            for (int from = 0; from < rows.size(); from += size) {
                List<String> some = rows.subList(from, Math.min(rows.size(), from + size));
                client.run("INSERT INTO s VALUES " + String.join(", ", some), "FLUSH");
            }
            client.run("CLOSE STREAM s");
            results.add(Client.read(query, Integer.MAX_VALUE));
            client.run("DROP STREAM s CASCADE");
        }
        assertThat(results.get(0))
                .hasSizeGreaterThan(100)
                .isEqualTo(results.get(1))
                .isEqualTo(results.get(2));
    }

    @Test
    void aReadOfAMaterializedViewNeverSeesHalfAStep() {
        client.run(
                "CREATE STREAM s (v BIGINT)",
                "CREATE MATERIALIZED VIEW m AS SELECT MOD(v, 7) AS k, COUNT(*) AS n FROM s [ROWS 100] GROUP BY MOD(v, 7)");
        insert(insertInto("s", client), 0, 100);
        AtomicBoolean going = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try (Client other = connect("mem:test", Map.of())) {
                Prepared insert = insertInto("s", other);
                for (long from = 100; going.get(); from += 13) {
                    insert(insert, from, from + 13);
                    other.run("FLUSH");
                }
            }
        });
        try {
            for (int i = 0; i < 30; i++) {
                assertThat(client.rows("SELECT SUM(a.n) FROM m a JOIN m b ON a.k = b.k AND a.n = b.n"))
                        .containsExactly("100");
            }
        } finally {
            going.set(false);
            writer.join();
        }
    }
}
