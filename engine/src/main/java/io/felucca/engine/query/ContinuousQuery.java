package io.felucca.engine.query;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.engine.setting.Setting;
import io.felucca.engine.stream.Sequence;
import io.felucca.runtime.result.ResultBuffer;
import io.felucca.runtime.schedule.Scheduler;
import io.felucca.session.Cursor;
import io.felucca.session.Relation;
import io.felucca.session.Warning;
import io.felucca.sql.continuous.ContinuousPlan;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The life of one continuous query, and its reader's cursor. Whatever goes wrong in it ends this query alone.
 *
 * <p>A thread that holds {@code lock} may enter the sequence, so one in the sequence never takes {@code lock}.
 */
public final class ContinuousQuery implements Cursor {
    private static final long STATUS_WAIT_MILLIS = 200;

    private final long id;
    private final String sql;
    private final long startTime;
    private final ContinuousPlan plan;
    private final Warnings warnings;
    private final Consumer<ContinuousQuery> onClose;
    private final Scheduler.Task task;
    private final Intake intake;
    private final ResultBuffer results;

    /** Fair, so that a busy query cannot keep out a look at its status. */
    private final ReentrantLock lock = new ReentrantLock(true);

    /** Guarded by {@code lock}; null before the start and after the end. */
    private @Nullable QueryRun run;

    private volatile QueryStatus status = new QueryStatus("running", null, Batch.NO_TIME, 0, 0, 0, 0, 0, null);
    private volatile @Nullable FeluccaException doom;
    private volatile boolean started;
    private volatile boolean closed;

    ContinuousQuery(
            long id, QueryRequest request, Sequence sequence, Scheduler scheduler, Consumer<ContinuousQuery> onClose) {
        this.id = id;
        this.sql = request.sql();
        this.startTime = sequence.clock().millis();
        this.plan = request.plan();
        this.warnings = request.warnings();
        this.onClose = onClose;
        this.task = scheduler.register(this::runSlice);
        this.intake = new Intake(sequence, request, task::signal);
        this.results = new ResultBuffer(request.settings().get(Setting.MAX_BACKLOG), task::signal);
    }

    /**
     * Joins the sequence, where it calls {@code register}, and makes the initial answer on this thread. If this throws,
     * the query is closed.
     */
    void start(QueryRequest request, Sequence sequence, Runnable register) {
        lock.lock();
        try {
            QueryRun starting = new QueryRun(id, request, sequence, intake, results, task::signal);
            run = starting;
            starting.openSources(request, id);
            Intake.Start start;
            synchronized (sequence) {
                start = intake.attach(request.snapshots());
                register.run();
            }
            starting.start(start);
            started = true;
        } finally {
            lock.unlock();
            if (started) {
                task.signal();
            } else {
                close();
            }
        }
    }

    @Override
    public long queryId() {
        return id;
    }

    public String sql() {
        return sql;
    }

    public long startTime() {
        return startTime;
    }

    /** The streams and tables that the query reads. */
    public List<Relation> relations() {
        return Stream.concat(plan.streams().stream(), plan.tables().stream()).toList();
    }

    public ResultBuffer.Backlog backlog() {
        return results.backlog();
    }

    /** The status now; or, if one round is taking very long, as it last was. */
    public QueryStatus status() {
        try {
            if (lock.tryLock(STATUS_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                try {
                    if (run != null) {
                        status = run.runningStatus();
                    }
                } finally {
                    lock.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return status;
    }

    /** Cuts the query off. It processes what it has been given, and then fails, unless that ended it. */
    public void fail(FeluccaException cause) {
        intake.detach();
        doom = cause;
        task.signal();
    }

    void warn(Warning warning) {
        warnings.add(warning);
    }

    Intake intake() {
        return intake;
    }

    void wake() {
        task.signal();
    }

    @Override
    public List<Field> fields() {
        return plan.fields();
    }

    @Override
    public boolean isContinuous() {
        return true;
    }

    @Override
    public boolean isKeyed() {
        return plan.keyed();
    }

    @Override
    public List<Integer> keyColumns() {
        return plan.keyColumns();
    }

    @Override
    public @Nullable Batch poll(long timeoutNanos) {
        return results.poll(timeoutNanos);
    }

    @Override
    public boolean hasEnded() {
        return results.hasEnded();
    }

    @Override
    public void onReady(Runnable listener) {
        results.onReady(listener);
    }

    @Override
    public List<Warning> takeWarnings() {
        return warnings.take();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        intake.detach();
        onClose.accept(this);
        results.close();
        // A result's listener may close it from the very round that is running.
        if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
            try {
                finish(null);
            } finally {
                lock.unlock();
            }
        } else {
            task.signal();
        }
    }

    private boolean runSlice() {
        if (!started && !closed) {
            return false;
        }
        lock.lock();
        try {
            FeluccaException cause = doom;
            if (run == null || closed) {
                finish(null);
                return false;
            }
            QueryRun.Stop stop = run.runSlice(cause != null);
            if (stop == QueryRun.Stop.ENDED) {
                finish(null);
            } else if (stop == QueryRun.Stop.NO_INPUT && cause != null) {
                finish(cause);
            }
            return stop == QueryRun.Stop.OUT_OF_TIME;
        } catch (RuntimeException | Error e) {
            finish(e);
            return false;
        } finally {
            lock.unlock();
        }
    }

    /** The reader learns of the end last, so that it then finds the query gone from its streams, and its warnings. */
    private void finish(@Nullable Throwable cause) {
        QueryRun ending = run;
        run = null;
        if (ending == null) {
            return;
        }
        // First of all, in case the heap is what ran out.
        ending.dropState();
        FeluccaException failure = cause == null ? null : Failures.of(cause);
        try {
            intake.detach();
            status = ending.finalStatus(failure);
            ending.close();
        } catch (RuntimeException e) {
            failure = failure == null ? Failures.of(e) : failure;
        } finally {
            results.finish(failure);
            intake.inbox().close();
        }
    }
}
