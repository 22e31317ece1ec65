package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.jdbc.ContinuousResultSet.Change;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PublisherTest extends DatabaseTest {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Recorder recorder = new Recorder();
    private ContinuousResultSet result;

    private static final class Recorder implements Flow.Subscriber<Change> {
        final Queue<Change> changes = new ConcurrentLinkedQueue<>();
        final CompletableFuture<String> end = new CompletableFuture<>();
        Flow.Subscription subscription;

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            this.subscription = subscription;
        }

        @Override
        public void onNext(Change change) {
            changes.add(change);
        }

        @Override
        public void onError(Throwable failure) {
            end.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            end.complete("complete");
        }
    }

    @BeforeEach
    void open() throws SQLException {
        run("CREATE STREAM s (v INT, ts BIGINT, WATERMARK FOR ts)");
        result = query("SELECT v, 1 / v FROM s").unwrap(ContinuousResultSet.class);
    }

    private void runTasks() {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }

    @Test
    void deliversNoMoreThanWasRequested() throws SQLException {
        result.publisher(tasks::add).subscribe(recorder);
        run("INSERT INTO s VALUES (1, 10), (2, 20), (3, 30)", "CLOSE STREAM s", "FLUSH");
        runTasks();
        assertThat(recorder.changes).isEmpty();

        recorder.subscription.request(1);
        runTasks();
        assertThat(recorder.changes).containsExactly(new Change('+', Instant.ofEpochMilli(10), List.of(1, 1)));
        assertThat(recorder.end).isNotDone();

        recorder.subscription.request(2);
        runTasks();
        assertThat(recorder.changes).hasSize(3);
        assertThat(recorder.end).isCompletedWithValue("complete");
    }

    @Test
    void everyRowArrivesInOrder() throws Exception {
        result.publisher().subscribe(recorder);
        recorder.subscription.request(Long.MAX_VALUE);
        recorder.subscription.request(Long.MAX_VALUE);
        PreparedStatement insert = connection.prepareStatement("INSERT INTO s VALUES (?, 0)");
        for (int v = 1; v <= 20_000; v++) {
            insert.setInt(1, v);
            insert.addBatch();
            if (v < 2000 || v % 10_000 == 0) {
                insert.executeBatch();
            }
        }
        run("CLOSE STREAM s");
        recorder.end.get();
        assertThat(recorder.changes.stream()
                        .map(change -> change.values().get(0))
                        .toList())
                .isEqualTo(IntStream.rangeClosed(1, 20_000).boxed().toList());
    }

    @Test
    void aFailureNeedsNoDemand() throws SQLException {
        result.publisher().subscribe(recorder);
        run("INSERT INTO s VALUES (0, 0)");
        assertThatThrownBy(recorder.end::get).cause().hasFieldOrPropertyWithValue("SQLState", "22012");
    }

    @Test
    void cancellingClosesTheResult() throws SQLException {
        result.publisher(tasks::add).subscribe(recorder);
        recorder.subscription.cancel();
        runTasks();
        assertThat(result.isClosed()).isTrue();
        assertThat(recorder.end).isNotDone();
    }

    @Test
    void closingTheResultCompletes() throws SQLException {
        result.publisher(tasks::add).subscribe(recorder);
        runTasks();
        result.close();
        runTasks();
        assertThat(recorder.end).isCompletedWithValue("complete");
    }

    @Test
    void misuseIsSignalled() {
        Recorder second = new Recorder();
        result.publisher().subscribe(recorder);
        result.publisher().subscribe(second);
        assertThatThrownBy(second.end::get).hasMessageContaining("already has a subscriber");
        recorder.subscription.request(0);
        assertThatThrownBy(recorder.end::get).hasCauseInstanceOf(IllegalArgumentException.class);
    }
}
