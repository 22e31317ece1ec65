package io.felucca.storage;

import io.felucca.session.Cancellation;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A fair lock that is shared or exclusive, belongs to no thread, and can be waited for with a cancellation. */
final class Gate {
    /** How long a wait goes without looking at its cancellation. */
    static final long POLL_MILLIS = 20;

    private static final int ALL = Integer.MAX_VALUE;

    private final Semaphore permits = new Semaphore(ALL, true);

    /** @param check throws to end the wait */
    void enterShared(Runnable check) {
        enter(1, check);
    }

    void leaveShared() {
        permits.release();
    }

    /** @param check throws to end the wait */
    void enterAlone(Runnable check) {
        enter(ALL, check);
    }

    /** Waits whatever happens, for holders that are known to leave soon. */
    void enterAlone() {
        permits.acquireUninterruptibly(ALL);
    }

    void leaveAlone() {
        permits.release(ALL);
    }

    <T> T shared(Cancellation cancellation, Supplier<T> work) {
        enterShared(cancellation::check);
        try {
            return work.get();
        } finally {
            leaveShared();
        }
    }

    <T> T alone(Runnable check, Supplier<T> work) {
        enterAlone(check);
        try {
            return work.get();
        } finally {
            leaveAlone();
        }
    }

    private void enter(int count, Runnable check) {
        if (!permits.hasQueuedThreads() && permits.tryAcquire(count)) {
            return;
        }
        try {
            while (!permits.tryAcquire(count, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                check.run();
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        }
    }
}
