package io.felucca.runtime.schedule;

import io.felucca.runtime.flow.Event;
import io.felucca.session.Cancellation;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The events that one query has yet to process: many threads add, and one at a time takes. Adding never blocks, since
 * it happens under the lock that orders events; writers call {@link #awaitRoom} before they take that lock.
 */
public final class Inbox {
    /** The mark of an inbox whose events have all been processed. */
    public static final long REACHED = 0;

    private static final long FULL_BYTES = 4 << 20;
    private static final long EVENT_BYTES = 512;
    private static final long CHECK_MILLIS = 20;

    // Guarded by this.
    private ArrayDeque<Event> arrived = new ArrayDeque<>();

    /** The last event, while later ones can still join it. */
    private @Nullable SmallReleases run;

    private long arrivedBytes;
    private long added;
    private int waiters;
    private boolean closed;
    private long finished;

    private volatile boolean full;
    private volatile long awaited;

    // The taker's own. It takes everything that has arrived at once, so that it seldom meets a writer at the lock.
    private ArrayDeque<Event> taken = new ArrayDeque<>();
    private long handedOut;
    private long reported;

    /** Adds an event that holds about {@code bytes} of rows. */
    public synchronized void add(Event event, long bytes) {
        if (closed) {
            return;
        }
        Event.Released small =
                event instanceof Event.Released released && SmallReleases.isSmall(released) ? released : null;
        if (small == null || run == null || !run.add(small)) {
            sealRun();
            if (small == null) {
                arrived.add(event);
            } else {
                run = new SmallReleases(small);
            }
            added++;
            arrivedBytes += EVENT_BYTES;
        }
        arrivedBytes += bytes;
        if (arrivedBytes >= FULL_BYTES) {
            full = true;
        }
    }

    /** The next event, with a run of small releases merged into one. The one before it counts as processed. */
    public @Nullable Event take() {
        if (taken.isEmpty() || isAwaited()) {
            refill();
        }
        Event event = taken.poll();
        if (event != null) {
            handedOut++;
        }
        return event;
    }

    /** Whether there is nothing to take. Only the taker may ask. */
    public boolean isEmpty() {
        if (!taken.isEmpty()) {
            return false;
        }
        synchronized (this) {
            return arrived.isEmpty() && run == null;
        }
    }

    /** Whether a {@link #mark} is still to be reached. Only the taker may ask. */
    public boolean isAwaited() {
        return awaited > reported;
    }

    public boolean isFull() {
        return full;
    }

    /** Waits until the inbox is not full, calling {@code check} now and then so that it can throw. */
    public void awaitRoom(Runnable check) {
        await(() -> !full, check);
    }

    /** Names the events added so far, for {@link #awaitProcessed}. Unless it is reached, signal the taker. */
    public synchronized long mark() {
        awaited = added;
        return closed || finished == added ? REACHED : added;
    }

    /** Waits until the events up to a mark have been processed, or never will be. */
    public void awaitProcessed(long mark, Runnable check) {
        await(() -> finished >= mark, check);
    }

    /** Drops what has arrived and whatever comes later, and lets every waiting thread go. Only the taker may call it. */
    public synchronized void close() {
        closed = true;
        run = null;
        arrived.clear();
        taken.clear();
        full = false;
        notifyAll();
    }

    private synchronized void await(BooleanSupplier condition, Runnable check) {
        waiters++;
        try {
            while (!closed && !condition.getAsBoolean()) {
                check.run();
                wait(CHECK_MILLIS);
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        } finally {
            waiters--;
        }
    }

    private synchronized void refill() {
        boolean news = isAwaited() && handedOut >= awaited;
        finished = handedOut;
        reported = handedOut;
        if (taken.isEmpty()) {
            sealRun();
            ArrayDeque<Event> empty = taken;
            taken = arrived;
            arrived = empty;
            arrivedBytes = 0;
            news |= full;
            full = false;
        }
        if (news && waiters > 0) {
            notifyAll();
        }
    }

    private void sealRun() {
        if (run != null) {
            arrived.add(run.merged());
            run = null;
        }
    }
}
