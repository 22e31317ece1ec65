package io.felucca.runtime.result;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.session.Cancellation;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a query has made and its reader has not yet taken. Safe for many threads.
 *
 * <p>Adding never waits. A query that would rather wait than spill asks {@link #isFull} or {@link #patienceMillis}
 * first, and is called back when the reader has made room.
 */
public final class ResultBuffer {
    private static final long FULL_BYTES = 4 << 20;
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final long maxBacklog;
    private final long fullBytes;
    private final long strideBytes;
    private final Runnable onRoom;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final ChangeQueue queue = new ChangeQueue();

    private volatile boolean full;
    private volatile @Nullable Runnable listener;
    private @Nullable FeluccaException failure;
    private boolean finished;
    private boolean closed;

    /** What the reader has taken since the buffer filled, or since its last stride. */
    private long takenBytes;

    private long strideNanos;

    /** What the query may add to a full buffer without waiting: half of each stride that the reader takes. */
    private long allowance;

    /** What is waiting to be read, and how much has ever gone to disk. */
    public record Backlog(long rows, long bytes, long spilledBytes) {}

    /** {@code onRoom} is called, with no lock held, when a query that waited should ask again. */
    public ResultBuffer(long maxBacklog, Runnable onRoom) {
        this.maxBacklog = maxBacklog;
        this.fullBytes = Math.max(1, Math.min(FULL_BYTES, maxBacklog / 2));
        this.strideBytes = fullBytes / 4;
        this.onRoom = onRoom;
    }

    /**
     * Adds changes, which nobody writes to again.
     *
     * @throws FeluccaException if the disk fails; these changes can still be read
     */
    public void add(Batch changes) {
        if (changes.size() == 0) {
            return;
        }
        lock.lock();
        try {
            if (finished) {
                return;
            }
            long before = queue.bytes();
            queue.add(changes);
            allowance -= queue.bytes() - before;
            if (!full && queue.bytes() >= fullBytes) {
                full = true;
                takenBytes = 0;
                allowance = 0;
                strideNanos = System.nanoTime();
            }
            changed.signal();
        } catch (IOException e) {
            throw diskFailure(e);
        } finally {
            lock.unlock();
        }
        tellListener();
    }

    /** Throws if more than {@code max_backlog} is unread. */
    public void checkBacklog() {
        if (full && backlog().bytes() > maxBacklog) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "the query's unread results passed max_backlog (" + maxBacklog + " bytes). Read them sooner,"
                            + " raise max_backlog, or set backpressure = true to make writers wait.");
        }
    }

    /** Whether the reader is a few megabytes behind. */
    public boolean isFull() {
        return full;
    }

    /**
     * How long the query should wait for room before it spills; 0 to go on now. A reader that takes tens of megabytes
     * a second is only short of a core, and spilling would slow it further. Any slower one is not waited for.
     */
    public long patienceMillis() {
        lock.lock();
        try {
            long nanos = strideNanos + PATIENCE_NANOS - System.nanoTime();
            return !full || allowance > 0 || nanos <= 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(nanos) + 1;
        } finally {
            lock.unlock();
        }
    }

    /** Says that nothing more will be added. The reader meets {@code cause} after the last change. */
    public void finish(@Nullable FeluccaException cause) {
        lock.lock();
        try {
            if (!finished) {
                finished = true;
                failure = cause;
                changed.signalAll();
            }
        } finally {
            lock.unlock();
        }
        tellListener();
    }

    /** As {@link io.felucca.session.Cursor#poll}. */
    public @Nullable Batch poll(long timeoutNanos) {
        Batch changes;
        boolean room;
        lock.lock();
        try {
            long nanos = timeoutNanos;
            while (queue.rows() == 0 && !finished && nanos > 0) {
                nanos = changed.awaitNanos(nanos);
            }
            long before = queue.bytes();
            changes = queue.poll();
            if (changes == null && failure != null && !closed) {
                throw failure;
            }
            room = full && madeRoom(before - queue.bytes());
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        } catch (IOException e) {
            // What follows the unreadable part must not be read either: that would be a silent gap.
            failure = diskFailure(e);
            discard();
            throw failure;
        } finally {
            lock.unlock();
        }
        if (room) {
            onRoom.run();
        }
        return changes;
    }

    /** Whether every change has been read and the query did not fail, or the buffer is closed. */
    public boolean hasEnded() {
        lock.lock();
        try {
            return closed || (finished && failure == null && queue.rows() == 0);
        } finally {
            lock.unlock();
        }
    }

    public Backlog backlog() {
        lock.lock();
        try {
            return new Backlog(queue.rows(), queue.bytes(), queue.spilledBytes());
        } finally {
            lock.unlock();
        }
    }

    /** As {@link io.felucca.session.Cursor#onReady}. */
    public void onReady(Runnable listener) {
        this.listener = listener;
    }

    /** Drops what is unread, with its files, and ends a waiting {@link #poll}. */
    public void close() {
        lock.lock();
        try {
            closed = true;
            discard();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
        tellListener();
    }

    private boolean madeRoom(long taken) {
        takenBytes += taken;
        if (takenBytes < strideBytes) {
            return false;
        }
        allowance = takenBytes / 2;
        takenBytes = 0;
        strideNanos = System.nanoTime();
        full = queue.bytes() >= fullBytes;
        return true;
    }

    private void discard() {
        finished = true;
        full = false;
        try {
            queue.clear();
        } catch (IOException e) {
            System.getLogger(ResultBuffer.class.getName())
                    .log(System.Logger.Level.WARNING, "a file of spilled results could not be removed", e);
        }
    }

    private void tellListener() {
        Runnable ready = listener;
        if (ready != null) {
            ready.run();
        }
    }

    private static FeluccaException diskFailure(IOException cause) {
        return new FeluccaException(
                SqlState.IO,
                "the query's unread results could not be kept in " + System.getProperty("java.io.tmpdir") + ": "
                        + cause.getMessage(),
                cause);
    }
}
