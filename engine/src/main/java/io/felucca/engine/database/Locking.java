package io.felucca.engine.database;

import io.felucca.session.Cancellation;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/** Waits for a lock in a way that a cancel, a timeout or an interrupt ends. */
public final class Locking {
    private static final long CHECK_MILLIS = 20;

    private Locking() {}

    public static void acquire(Lock lock, Cancellation cancellation) {
        if (lock.tryLock()) {
            return;
        }
        try {
            while (!lock.tryLock(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                cancellation.check();
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        }
    }
}
