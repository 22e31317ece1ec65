package io.felucca.jdbc;

import io.felucca.jdbc.ContinuousResultSet.Change;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Moves changes from a result to a subscriber. Whoever raises {@code wakes} from zero starts the one task that
 * delivers, so the subscriber's calls never overlap and an idle subscription holds no thread.
 */
final class ChangeSubscription implements Flow.Subscription {
    /** After this many changes a busy subscription goes to the back of the executor's queue. */
    private static final int TURN = 4096;

    private final JdbcContinuousResultSet result;
    private final Flow.Subscriber<? super Change> subscriber;
    private final Executor executor;
    private final AtomicLong demand = new AtomicLong();

    /** Starts at 1, so that nothing is delivered before onSubscribe has returned. */
    private final AtomicInteger wakes = new AtomicInteger(1);

    private volatile boolean done;
    private volatile @Nullable Throwable misuse;

    /** Read one ahead of demand, which is how the end or a failure is noticed when there is no demand. */
    private @Nullable Change ahead;

    ChangeSubscription(JdbcContinuousResultSet result, Flow.Subscriber<? super Change> subscriber, Executor executor) {
        this.result = result;
        this.subscriber = subscriber;
        this.executor = executor;
    }

    static void refuse(Flow.Subscriber<?> subscriber, Throwable reason) {
        subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {}

            @Override
            public void cancel() {}
        });
        subscriber.onError(reason);
    }

    void start() {
        subscriber.onSubscribe(this);
        schedule();
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            misuse = new IllegalArgumentException("a request must be positive, but is " + count);
        } else {
            demand.accumulateAndGet(count, (held, more) -> held + more < 0 ? Long.MAX_VALUE : held + more);
        }
        wake();
    }

    @Override
    public void cancel() {
        done = true;
        result.close();
    }

    void wake() {
        if (!done && wakes.getAndIncrement() == 0) {
            schedule();
        }
    }

    private void schedule() {
        try {
            executor.execute(this::run);
        } catch (RejectedExecutionException e) {
            fail(e);
        }
    }

    private void run() {
        try {
            do {
                wakes.set(1);
                if (!deliver()) {
                    schedule();
                    return;
                }
            } while (wakes.decrementAndGet() != 0);
        } catch (SQLException | RuntimeException e) {
            fail(e);
        }
    }

    /** Delivers what is both ready and wanted. Returns false if its turn ended first. */
    private boolean deliver() throws SQLException {
        for (int sent = 0; sent < TURN; sent++) {
            Throwable reason = misuse;
            if (reason != null) {
                fail(reason);
            }
            if (done) {
                return true;
            }
            if (result.isClosed()) {
                complete();
                return true;
            }
            Change change = ahead == null ? read() : ahead;
            if (change == null && result.hasEnded()) {
                complete();
            }
            if (change == null || demand.get() == 0) {
                ahead = change;
                return true;
            }
            ahead = null;
            demand.decrementAndGet();
            subscriber.onNext(change);
        }
        return false;
    }

    private @Nullable Change read() throws SQLException {
        return result.poll(Duration.ZERO) ? result.change() : null;
    }

    private void complete() {
        cancel();
        subscriber.onComplete();
    }

    private void fail(Throwable reason) {
        if (!done) {
            cancel();
            subscriber.onError(reason);
        }
    }
}
