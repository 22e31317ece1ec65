package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.session.Cursor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifeCycleTest extends EngineTest {
    private static final String STREAM = "CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)";

    @Test
    void aQueryThatRunsOutOfMemoryOrHitsABugHurtsNoOther() {
        client.run(STREAM);
        Cursor starved = client.open("SELECT CRASH(v) FROM s WHERE v <> 2");
        Cursor buggy = client.open("SELECT CRASH(v) FROM s WHERE v <> 1");
        Cursor sound = client.open("SELECT v FROM s");
        client.run("INSERT INTO s VALUES (1, 1), (2, 2)", "FLUSH", "INSERT INTO s VALUES (3, 3)");

        assertThat(client.flushed(sound)).hasSize(3);
        assertThat(Client.failure(() -> starved.poll(0))).startsWith("53000");
        assertThat(Client.failure(() -> buggy.poll(0))).startsWith("XX000");
        assertThat(client.rows("SELECT state FROM sys.queries")).containsExactly("failed", "failed", "running");
    }

    @Test
    void dropIsRefusedWhileInUseAndCascadeFailsTheQueryAfterItsRows() {
        client.run(STREAM, "CREATE TABLE t (v INT)", "INSERT INTO t VALUES (1)");
        Cursor join = client.open("SELECT s.v FROM s JOIN t ON s.v = t.v");
        Cursor plain = client.open("SELECT v FROM s");
        assertThat(client.error("DROP TABLE t")).startsWith("42893").contains("query 1", "CASCADE");
        assertThat(client.error("DROP STREAM s")).startsWith("42893").contains("1 more");

        client.run("INSERT INTO s VALUES (1, 1)", "DROP TABLE t CASCADE", "INSERT INTO s VALUES (1, 2)");
        assertThat(Client.read(join, 1)).containsExactly("1 +@1");
        assertThat(Client.failure(() -> Client.read(join, 1))).contains("table t was dropped");

        client.run("CLOSE STREAM s", "DROP STREAM s");
        assertThat(Client.read(plain, 9)).containsExactly("1 +@1", "1 +@2");
    }

    @Test
    void closingASessionClosesItsQueries() {
        client.run(STREAM);
        Client other = connect("mem:test", Map.of());
        Cursor query = other.open("SELECT v FROM s");
        other.close();
        assertThat(query.hasEnded()).isTrue();
        assertThat(client.rows("SELECT id FROM sys.queries")).isEmpty();
        client.run("DROP STREAM s");
    }

    @Test
    void shutdownEndsEverySessionAndForgetsTheDatabase() {
        client.run(STREAM, "CREATE TABLE t (v INT)");
        Client other = connect("mem:test", Map.of());
        Cursor query = other.open("SELECT v FROM s");
        other.session().setAutoCommit(false);
        other.run("INSERT INTO t VALUES (1)");
        client.run("SHUTDOWN");

        assertThat(other.session().isOpen()).isFalse();
        assertThat(other.error("SELECT 1")).startsWith("08003");
        assertThat(Client.failure(() -> Client.read(query, 1))).contains("shut down");
        assertThat(connect("mem:test", Map.of()).rows("SHOW STREAMS")).isEmpty();
    }

    @Test
    void aFolderKeepsItsStreamsWithTheirOptionsDefaultsAndEnds(@TempDir Path folder) {
        try (Client first = connect("file:" + folder.resolve("db"), Map.of("late", "divert"))) {
            first.run(
                    "CREATE STREAM \"Odd \"\"one\"\"\" (v VARCHAR DEFAULT 'a=' || 'ø', ts BIGINT,\n WATERMARK FOR ts)",
                    "CREATE STREAM done (v INT)",
                    "CREATE STREAM gone (v INT)",
                    "CREATE STREAM n WITH (connector = 'numbers', count = 1)",
                    "CLOSE STREAM done",
                    "DROP STREAM gone");
        }
        try (Client second = connect("file:" + folder + "/./db", Map.of())) {
            assertThat(second.rows("SELECT name, state, late FROM sys.streams"))
                    .containsExactly("done closed divert", "n open divert", "Odd \"one\" open divert");
            second.run("INSERT INTO \"odd \"\"one\"\"\" (ts) VALUES (1)");
            assertThat(second.rows("SELECT v FROM \"Odd \"\"one\"\"\" [HISTORY]"))
                    .containsExactly("a=ø");
            assertThat(second.rows("SELECT * FROM n")).containsExactly("0 0 +@1000000");
        }
    }

    @Test
    void aQuerySaysWhyItIsSilent() {
        client.run("CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)");
        client.open("SELECT COUNT(*) FROM s [RANGE 10 SECONDS SLIDE 10 SECONDS]");
        assertThat(waitingFor()).isEqualTo("rows on s: it has had no rows");
        client.run("INSERT INTO s VALUES (1, 6000)");
        assertThat(waitingFor()).contains("its delay of 5 seconds holds back 1 row");
        client.run("ADVANCE STREAM s TO 6000");
        assertThat(waitingFor()).contains("its watermark to reach 10000");
    }

    @Test
    void aHistoryThatHasLostRowsSaysSo() {
        client.run(STREAM + " WITH (retention = '2 rows')", "INSERT INTO s VALUES (1, 1), (2, 2)");
        assertThat(client.open("SELECT v FROM s [HISTORY]").takeWarnings()).isEmpty();
        client.run("INSERT INTO s VALUES (3, 3)");
        Cursor history = client.open("SELECT v FROM s [HISTORY]");
        assertThat(Client.read(history, 9)).containsExactly("2", "3");
        assertThat(history.takeWarnings().get(0).message()).contains("retention");
    }

    @Test
    void aQueryFailsIfItsTableIsReplacedWhileItStarts() {
        client.run(STREAM, "CREATE TABLE t (v INT)", "CREATE STREAM n WITH (connector = 'numbers', count = 1)");
        Client other = connect("mem:test", Map.of());
        plugin.onOpen = () -> other.run("DROP TABLE t", "CREATE TABLE t (v INT)");
        Cursor query = client.open("SELECT s.v FROM s JOIN t ON s.v = t.v JOIN n [HISTORY] ON s.v = n.v");
        client.run("INSERT INTO t VALUES (0)", "INSERT INTO s VALUES (0, 1)", "CLOSE STREAM s");
        assertThat(Client.failure(() -> Client.read(query, 1))).contains("table t was dropped");
    }

    @Test
    void aShutdownThatWaitsForAStatementDelaysOnlyItsOwnDatabase() throws Exception {
        client.run("CREATE STREAM n WITH (connector = 'numbers', count = 1)");
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        plugin.onOpen = () -> {
            stuck.complete(null);
            release.join();
        };
        Client other = connect("mem:test", Map.of());
        Future<?> again;
        try {
            Future<?> unused = onceWaiting(() -> other.error("SELECT * FROM n [HISTORY]"), stuck::isDone);
            unused = onceWaiting(
                    () -> client.run("SHUTDOWN"), () -> !client.session().isOpen());
            again = onceWaiting(() -> connect("mem:test", Map.of()).rows("SHOW STREAMS"), () -> true);
            assertThat(onceWaiting(() -> connect("mem:", Map.of()).rows("SELECT 1"), () -> true)
                            .get())
                    .containsExactly("1");
        } finally {
            release.complete(null);
        }
        assertThat(again.get()).as("the next connection finds a new database").isEqualTo(List.of());
    }

    /** Starts work on a thread, and returns once it has got far enough and then stopped running. */
    private static <T> Future<T> onceWaiting(Callable<T> work, BooleanSupplier farEnough) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.start();
        await(() -> farEnough.getAsBoolean() && thread.getState() != Thread.State.RUNNABLE);
        return task;
    }

    private String waitingFor() {
        client.run("FLUSH");
        return client.rows("SELECT waiting_for FROM sys.queries").get(0);
    }
}
