package io.felucca.acceptance;

import static io.felucca.acceptance.Sql.rows;
import static io.felucca.acceptance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.jdbc.ContinuousResultSet;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Threads write, query, drop, cancel, interrupt and shut down at random. Nothing may hang, and every failure must be one
 * that the others' statements explain.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChurnTest {
    private static final int THREADS = 4;
    private static final int CONNECTIONS = 10;
    private static final int STATEMENTS = 40;

    /** Shut down, a duplicate key, a closed result, a transaction in the way, dropped, in use, closed, cancelled, timed out. */
    private static final Set<String> EXPECTED =
            Set.of("08003", "23505", "24000", "25000", "40001", "42704", "42893", "55000", "57014", "HYT00");

    private static final String[] DEFINITIONS = {
        "CREATE STREAM IF NOT EXISTS s (k INT)",
        "CREATE STREAM IF NOT EXISTS e (k INT, ts BIGINT, WATERMARK FOR ts AS ts - INTERVAL '0.005' SECOND)"
                + " WITH (late = 'divert', idle_timeout = '2 ms')",
        "CREATE TABLE IF NOT EXISTS t (k INT PRIMARY KEY, n INT)",
    };

    private static final String[] COMMON = {
        "INSERT INTO s VALUES (#), (#)",
        "INSERT INTO e VALUES (#, #), (#, #)",
        "INSERT INTO t VALUES (#, 0)",
        "INSERT INTO s SELECT k FROM t",
        "UPDATE t SET n = n + 1 WHERE k < #",
        "DELETE FROM t WHERE k = #",
        "ADVANCE STREAM e TO #",
        "FLUSH",
        "COMMIT",
        "SELECT * FROM t JOIN s [HISTORY] USING (k)",
        "SELECT * FROM sys.queries, sys.streams",
        "SELECT s.k, n FROM s JOIN t ON s.k = t.k OPTIONS (backpressure = true)",
        "SELECT t.k, SUM(n) FROM s [RANGE 3 MILLISECONDS] JOIN t ON s.k = t.k GROUP BY t.k",
        "SELECT n FROM s [RANGE 3 MILLISECONDS] JOIN t ON s.k = t.k WHERE s.k > #",
        "SELECT COUNT(*) FROM e [RANGE 9 MILLISECONDS] WHERE k = # OPTIONS (backpressure = true)",
        "SELECT COUNT(*) FROM s [ROWS 5] JOIN e [RANGE 9 MILLISECONDS] ON s.k = e.k",
    };

    private static final String[] RARE = {
        "DROP STREAM s CASCADE",
        "DROP STREAM e",
        "DROP TABLE t CASCADE",
        "CLOSE STREAM e",
        "CREATE INDEX IF NOT EXISTS i ON t (n)",
        "ROLLBACK",
        "SHUTDOWN",
    };

    private final Queue<Statement> statements = new ConcurrentLinkedQueue<>();
    private final Queue<SQLException> surprises = new ConcurrentLinkedQueue<>();
    private final List<Thread> threads = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"h2", "derby"})
    void everyFailureIsAnExpectedOne(String store, @TempDir Path folder) throws Exception {
        String url = "jdbc:felucca:file:" + folder + ";store=" + store;
        List<FutureTask<Void>> users = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            Random random = new Random(seed);
            users.add(new FutureTask<>(() -> use(url, random)));
            threads.add(new Thread(users.get(seed)));
        }
        threads.forEach(Thread::start);
        for (FutureTask<Void> user : users) {
            user.get();
        }
        assertThat(surprises).isEmpty();
        try (Connection last = DriverManager.getConnection(url)) {
            run(last, DEFINITIONS);
            assertThat(rows(last, "SELECT k FROM t GROUP BY k HAVING COUNT(*) > 1"))
                    .isEmpty();
            assertThat(rows(last, "SELECT id FROM sys.queries")).isEmpty();
        }
    }

    private Void use(String url, Random random) {
        for (int i = 0; i < CONNECTIONS; i++) {
            attempt(() -> {
                try (Connection connection = DriverManager.getConnection(url)) {
                    run(connection, DEFINITIONS);
                    connection.setAutoCommit(random.nextBoolean());
                    for (int n = 0; n < STATEMENTS && !connection.isClosed(); n++) {
                        attempt(() -> act(connection, random));
                    }
                }
            });
        }
        return null;
    }

    private void act(Connection connection, Random random) throws SQLException {
        Statement old = random.nextBoolean() ? statements.poll() : null;
        if (old != null) {
            attempt(random.nextBoolean() ? old::cancel : old::close);
        }
        if (random.nextInt(20) == 0) {
            threads.get(random.nextInt(THREADS)).interrupt();
        }
        String[] choices = random.nextInt(25) == 0 ? RARE : random.nextInt(8) == 0 ? DEFINITIONS : COMMON;
        StringBuilder sql = new StringBuilder(choices[random.nextInt(choices.length)]);
        for (int at = sql.indexOf("#"); at >= 0; at = sql.indexOf("#")) {
            sql.replace(at, at + 1, Integer.toString(random.nextInt(30)));
        }
        Statement statement = connection.createStatement();
        statement.setQueryTimeout(1);
        statements.add(statement);
        if (statement.execute(sql.toString())) {
            ResultSet result = statement.getResultSet();
            if (result != null && result.isWrapperFor(ContinuousResultSet.class)) {
                run(connection, "INSERT INTO s VALUES (1)", "FLUSH");
                result.unwrap(ContinuousResultSet.class).poll(Duration.ZERO);
            } else if (result != null) {
                result.next();
            }
        }
    }

    private interface Work {
        void run() throws SQLException;
    }

    private void attempt(Work work) {
        try {
            work.run();
        } catch (SQLException e) {
            if (!EXPECTED.contains(e.getSQLState())) {
                surprises.add(e);
            }
        }
        var unused = Thread.interrupted();
    }
}
