package io.felucca.runtime.time;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The machine's clock. */
final class SystemClock implements WallClock {
    static final SystemClock INSTANCE = new SystemClock();

    private static final long IDLE_MILLIS = 500;

    private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1, work -> {
        Thread thread = new Thread(work, "felucca-alarms");
        thread.setDaemon(true);
        return thread;
    });

    private SystemClock() {
        alarms.setRemoveOnCancelPolicy(true);
        alarms.setKeepAliveTime(IDLE_MILLIS, TimeUnit.MILLISECONDS);
        alarms.allowCoreThreadTimeOut(true);
    }

    @Override
    public long millis() {
        return System.currentTimeMillis();
    }

    @Override
    public Alarm after(long delayMillis, Runnable action) {
        Future<?> call = alarms.schedule(action, delayMillis, TimeUnit.MILLISECONDS);
        return () -> call.cancel(false);
    }
}
