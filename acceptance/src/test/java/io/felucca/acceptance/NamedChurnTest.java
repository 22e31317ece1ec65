package io.felucca.acceptance;

import static io.felucca.acceptance.Sql.rows;
import static io.felucca.acceptance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Threads make, alter, read and drop chains of named queries at random, while two more must stay exact. */
@Timeout(120)
class NamedChurnTest {
    private static final String URL = "jdbc:felucca:mem:named-churn";
    private static final int THREADS = 4;
    private static final int STATEMENTS = Integer.getInteger("statements", 150);
    private static final String INSERT = "INSERT INTO s VALUES (1), (2), (2)";

    private static final List<String> CHURN = List.of(
            INSERT,
            INSERT,
            INSERT,
            "FLUSH",
            "CREATE VIEW IF NOT EXISTS w AS SELECT k FROM s WHERE k > 0",
            "CREATE STREAM IF NOT EXISTS d AS SELECT k FROM w",
            "CREATE STREAM IF NOT EXISTS e AS SELECT k FROM s",
            "CREATE MATERIALIZED VIEW IF NOT EXISTS m AS SELECT k, COUNT(*) AS n FROM e [ROWS 4] GROUP BY k",
            "CREATE QUERY IF NOT EXISTS a AS INSERT INTO t SELECT k, COUNT(*) FROM d [ROWS 2] GROUP BY k",
            "CREATE QUERY IF NOT EXISTS b AS INSERT INTO t SELECT e.k, n FROM e JOIN m ON e.k = m.k",
            "ALTER QUERY a AS SELECT k, SUM(k) FROM s [ROWS 3] GROUP BY k",
            "ALTER QUERY a PAUSE",
            "ALTER QUERY a RESUME",
            "ALTER QUERY m PAUSE",
            "ALTER QUERY m RESUME",
            "ALTER QUERY exact PAUSE",
            "ALTER QUERY exact RESUME",
            "ALTER QUERY exact AS SELECT k FROM s WHERE k > 0",
            "UPDATE t SET n = 0",
            "SELECT * FROM m",
            "SELECT * FROM sys.queries",
            "SELECT STREAM * FROM m",
            "SELECT * FROM d",
            "DROP QUERY IF EXISTS a",
            "DROP VIEW IF EXISTS w CASCADE",
            "DROP STREAM IF EXISTS e CASCADE");

    /** Returns how many rows it inserted. */
    private static long churn(Random random) throws SQLException {
        long inserted = 0;
        try (Connection db = DriverManager.getConnection(URL)) {
            for (int i = 0; i < STATEMENTS; i++) {
                String sql = CHURN.get(random.nextInt(CHURN.size()));
                try {
                    run(db, sql);
                    inserted += sql.equals(INSERT) ? 3 : 0;
                } catch (SQLException e) {
                    assertThat(e.getSQLState()).as(sql + ": " + e.getMessage()).isEqualTo("42704");
                }
            }
        }
        return inserted;
    }

    @Test
    void nothingHangsFailsOrIsLost() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try (Connection db = DriverManager.getConnection(URL)) {
            run(
                    db,
                    "CREATE STREAM s (k INT)",
                    "CREATE TABLE t (k INT PRIMARY KEY, n BIGINT)",
                    "CREATE TABLE every_row (k INT)",
                    "CREATE QUERY exact AS INSERT INTO every_row SELECT k FROM s",
                    "CREATE MATERIALIZED VIEW counted AS SELECT COUNT(*) AS n FROM every_row");
            List<Callable<Long>> threads = new ArrayList<>();
            for (int seed = 0; seed < THREADS; seed++) {
                Random random = new Random(seed);
                threads.add(() -> churn(random));
            }
            long inserted = 0;
            for (Future<Long> thread : pool.invokeAll(threads)) {
                inserted += thread.get();
            }
            run(db, "ALTER QUERY exact RESUME");
            assertThat(rows(db, "SELECT n FROM counted")).containsExactly(Long.toString(inserted));
            assertThat(rows(db, "SELECT name, error FROM sys.queries WHERE error IS NOT NULL"))
                    .isEmpty();
            run(db, "SHUTDOWN");
        } finally {
            pool.shutdownNow();
        }
    }
}
