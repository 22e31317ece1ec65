package io.felucca.runtime.schedule;

import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives tasks their turns, first come first served, on daemon threads that start when needed and end when idle. A task
 * never runs on two threads at once, and each of its turns sees what the one before did.
 */
public final class Scheduler {
    /** What a task does. It throws nothing. */
    public interface Work {
        /** Works for a few milliseconds at most, and says whether it wants another turn without being signalled. */
        boolean runSlice();
    }

    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int ASLEEP = 0;
    private static final int RUNNING = 1;
    private static final int SIGNALLED = 2;

    /** The most threads that are started in place of those that have stepped {@link #aside}. */
    private static final int MOST_STAND_INS = 64;

    private final int maxThreads;
    private final ReentrantLock lock = new ReentrantLock();
    private final ArrayDeque<Task> ready = new ArrayDeque<>();

    /** The last to fall idle is the first to be woken: its caches are warm, and the others get to end. */
    private final ArrayDeque<Condition> idle = new ArrayDeque<>();

    private int threads;
    private int threadsAside;

    public Scheduler(int maxThreads) {
        this.maxThreads = maxThreads;
    }

    /** A task that sleeps until it is signalled. One that is never signalled again needs no closing. */
    public Task register(Work work) {
        return new Task(work);
    }

    /** The handle by which any thread asks for a turn. */
    public final class Task {
        private final Work work;
        private final AtomicInteger state = new AtomicInteger(ASLEEP);

        private Task(Work work) {
            this.work = work;
        }

        /** Makes sure that a turn begins after this call. It costs one read if one is already owed. */
        public void signal() {
            if (state.get() != SIGNALLED && state.getAndSet(SIGNALLED) == ASLEEP) {
                submit(this);
            }
        }

        /** Runs one turn, and says whether another is owed. */
        private boolean takeTurn() {
            state.set(RUNNING);
            if (!work.runSlice() && state.compareAndSet(RUNNING, ASLEEP)) {
                return false;
            }
            state.set(SIGNALLED);
            return true;
        }
    }

    private void submit(Task task) {
        lock.lock();
        try {
            ready.add(task);
            Condition sleeper = idle.pollFirst();
            if (sleeper != null) {
                sleeper.signal();
            } else if (hasPlace()) {
                startThread();
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * Does something that takes much longer than a turn should. If this is a scheduler's thread, another takes its place
     * meanwhile, so that the other tasks do not wait.
     */
    public static <T> T aside(Supplier<T> work) {
        if (!(Thread.currentThread() instanceof Worker worker) || worker.isAside) {
            return work.get();
        }
        try {
            worker.setAside(true);
            return work.get();
        } finally {
            worker.setAside(false);
        }
    }

    private final class Worker extends Thread {
        private boolean isAside;

        Worker() {
            super(Scheduler.this::serve, "felucca-worker");
        }

        void setAside(boolean aside) {
            lock.lock();
            try {
                isAside = aside;
                threadsAside += aside ? 1 : -1;
                if (aside && !ready.isEmpty() && idle.isEmpty() && hasPlace()) {
                    startThread();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private boolean hasPlace() {
        return threads < maxThreads + Math.min(threadsAside, MOST_STAND_INS);
    }

    private void startThread() {
        Thread thread = new Worker();
        thread.setDaemon(true);
        thread.start();
        threads++;
    }

    private void serve() {
        Condition wake = lock.newCondition();
        Task task = next(null, wake);
        try {
            while (task != null) {
                task = next(task.takeTurn() ? task : null, wake);
            }
        } finally {
            if (task != null) {
                replaceBrokenThread();
            }
        }
    }

    /** Queues {@code again} and takes the next task; or, after waiting in vain, gives up this thread's place. */
    private @Nullable Task next(@Nullable Task again, Condition wake) {
        lock.lock();
        try {
            if (again != null) {
                ready.add(again);
            }
            long nanos = IDLE_NANOS;
            while (ready.isEmpty() && nanos > 0) {
                idle.addFirst(wake);
                try {
                    nanos = wake.awaitNanos(nanos);
                } catch (InterruptedException e) {
                    // Nothing outside owns this thread; ending it is all that an interrupt can ask for.
                    nanos = 0;
                }
                idle.remove(wake);
            }
            if (ready.isEmpty()) {
                threads--;
            }
            return ready.poll();
        } finally {
            lock.unlock();
        }
    }

    private void replaceBrokenThread() {
        lock.lock();
        try {
            threads--;
            startThread();
        } finally {
            lock.unlock();
        }
    }
}
