package io.felucca.engine;

import io.felucca.runtime.time.WallClock;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that moves only when told, and rings its alarms on the thread that moves it. */
final class ManualClock implements WallClock {
    private static final class Call {
        final long time;
        final Runnable action;

        Call(long time, Runnable action) {
            this.time = time;
            this.action = action;
        }
    }

    private final PriorityQueue<Call> calls = new PriorityQueue<>(Comparator.comparingLong(call -> call.time));
    private volatile long now;

    ManualClock(long start) {
        this.now = start;
    }

    @Override
    public long millis() {
        return now;
    }

    @Override
    public synchronized Alarm after(long delayMillis, Runnable action) {
        Call call = new Call(now + delayMillis, action);
        calls.add(call);
        return () -> {
            synchronized (this) {
                calls.remove(call);
            }
        };
    }

    synchronized int alarms() {
        return calls.size();
    }

    void moveTo(long time) {
        for (Call call = next(time); call != null; call = next(time)) {
            call.action.run();
        }
    }

    private synchronized Call next(long limit) {
        if (calls.isEmpty() || calls.peek().time > limit) {
            now = limit;
            return null;
        }
        now = Math.max(now, calls.peek().time);
        return calls.poll();
    }
}
