package io.felucca.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.session.Cancellation;
import io.felucca.session.Cursor;
import io.felucca.session.Outcome;
import io.felucca.session.Prepared;
import io.felucca.session.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommitTest extends EngineTest {
    private final Client other = connect("mem:test", Map.of());

    @BeforeEach
    void define() {
        client.run(
                "CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)",
                "CREATE STREAM lax (v INT, ts BIGINT, WATERMARK FOR ts) WITH (late = 'divert')",
                "CREATE TABLE t (v INT PRIMARY KEY)");
    }

    @Test
    void streamRowsWaitForTheCommitAndSeeItsTableRows() {
        Cursor query = other.open("SELECT s.v FROM s JOIN t ON s.v = t.v");
        client.session().setAutoCommit(false);
        client.run("INSERT INTO s VALUES (9, 900)", "INSERT INTO t VALUES (9)", "ROLLBACK");
        client.run("INSERT INTO s VALUES (1, 10)", "INSERT INTO t VALUES (1)");
        assertThat(other.flushed(query)).isEmpty();
        client.session().commit();
        assertThat(other.flushed(query)).containsExactly("1 +@10");
    }

    @Test
    void aRowThatHasBecomeLateFailsTheWholeCommit() {
        client.session().setAutoCommit(false);
        client.run("INSERT INTO t VALUES (1)", "INSERT INTO lax VALUES (1, 10)", "INSERT INTO s VALUES (1, 10)");
        other.run("INSERT INTO s VALUES (2, 1510)");

        assertThat(Client.failure(client.session()::commit))
                .startsWith("22000")
                .contains("1500 ms", "INTERVAL '1.5' SECOND");
        assertThat(client.rows("SELECT * FROM t")).isEmpty();
        assertThat(client.rows("SELECT name, watermark FROM sys.streams")).containsExactly("lax NULL", "s 1510");
    }

    @Test
    void aBatchCountsEachRowAndWarnsOnce() {
        Batch rows = new Batch(List.of(Type.INTEGER, Type.BIGINT), 4);
        for (long time : new long[] {50, 20, 60, 45}) {
            int row = rows.addRow();
            rows.column(0).setLong(row, row);
            rows.column(1).setLong(row, time);
        }
        Outcome.Updated outcome = (Outcome.Updated)
                client.session().prepare("INSERT INTO lax VALUES (?, ?)").execute(rows, new Cancellation(0));

        assertThat(IntStream.range(0, 4).mapToLong(outcome.count())).containsExactly(1L, 0L, 1L, 0L);
        assertThat(outcome.warnings())
                .map(Warning::message)
                .singleElement()
                .asString()
                .contains("2 late rows", "30 ms");
    }

    @Test
    void eachRowOfABatchGetsItsOwnRandomNumberAndTheStatementsTime() {
        client.run(
                "CREATE STREAM d (v INT, r DOUBLE DEFAULT RAND())",
                "CREATE STREAM n (v INT, at TIMESTAMP DEFAULT NOW())");
        for (String stream : List.of("d", "n")) {
            Batch rows = new Batch(List.of(Type.INTEGER), 5);
            rows.setSize(5);
            client.session()
                    .prepare("INSERT INTO " + stream + " (v) VALUES (?), (1)")
                    .execute(rows, new Cancellation(0));
        }
        assertThat(client.rows("SELECT COUNT(DISTINCT r) FROM d [HISTORY]")).containsExactly("10");
        assertThat(client.rows("SELECT at, COUNT(*) FROM n [HISTORY] GROUP BY at"))
                .containsExactly("1000000 10");
    }

    @Test
    void aFailedBatchOfStatementsLeavesAnOpenTransactionAsItWas() {
        client.session().setAutoCommit(false);
        client.run("INSERT INTO s VALUES (1, 1)", "INSERT INTO t VALUES (1)");
        List<String> batch = List.of(
                "INSERT INTO s VALUES (2, 2)",
                "INSERT INTO lax VALUES (2, 2)",
                "INSERT INTO t VALUES (2)",
                "INSERT INTO t VALUES (1)");
        assertThat(Client.failure(() -> client.session().executeAll(batch, new Cancellation(0), outcome -> {})))
                .startsWith("23505 statement 4 of the batch");
        client.session().commit();

        assertThat(other.rows(
                        "SELECT v FROM s [HISTORY] UNION ALL SELECT v FROM lax [HISTORY] UNION ALL SELECT v FROM t"))
                .containsExactly("1", "1");
    }

    @Test
    void aBatchOfStatementsActsInOrderAndCountsTruly() {
        List<String> batch = List.of(
                "CREATE STREAM n (v INT)",
                "INSERT INTO lax VALUES (1, 10), (2, 20)",
                "INSERT INTO lax VALUES (3, 5)",
                "INSERT INTO n SELECT 7",
                "CLOSE STREAM lax");
        List<Long> counts = new ArrayList<>();
        client.session()
                .executeAll(
                        batch,
                        new Cancellation(0),
                        outcome -> counts.add(outcome.count().applyAsLong(0)));
        assertThat(counts).containsExactly(0L, 2L, 0L, 1L, 0L);
    }

    @Test
    void closingAStreamDoesNotLoseTheTransactionsOwnRows() {
        client.session().setAutoCommit(false);
        client.run("INSERT INTO s VALUES (1, 1)");
        assertThat(client.error("CLOSE STREAM s")).startsWith("25000");
        client.run("COMMIT", "CLOSE STREAM s");
        assertThat(client.rows("SELECT v FROM s [HISTORY]")).containsExactly("1");
    }

    @Test
    void aPreparedInsertFollowsItsStreamBeingReplaced() {
        Prepared insert = client.session().prepare("INSERT INTO s (v, ts) VALUES (?, 5)");
        Batch one = new Batch(List.of(Type.INTEGER), 1);
        one.column(0).setLong(one.addRow(), 42);
        other.run("DROP STREAM s");
        assertThat(insert.parameters()).hasSize(1);
        assertThat(Client.failure(() -> insert.execute(one, new Cancellation(0))))
                .startsWith("42704");

        other.run("CREATE STREAM s (ts BIGINT, v VARCHAR, WATERMARK FOR ts)");
        insert.execute(one, new Cancellation(0));
        assertThat(other.rows("SELECT v || '!' FROM s [HISTORY]")).containsExactly("42!");
    }

    @Test
    void aTableReadsTheSameClockAsAQuery() {
        client.run(
                "CREATE TABLE times (made TIMESTAMP DEFAULT NOW(), changed TIMESTAMP)",
                "INSERT INTO times (changed) VALUES (NULL)");
        clock.moveTo(START + 5);
        client.run("UPDATE times SET changed = NOW()");
        assertThat(client.rows("SELECT *, NOW() FROM times")).containsExactly("1000000 1000005 1000005");
    }
}
