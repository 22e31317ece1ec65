package io.felucca.engine.query;

import io.felucca.runtime.time.WallClock;
import org.jspecify.annotations.Nullable;

/** One alarm, kept set for the earliest time that was asked for. Only its ringing comes from another thread. */
final class WakeUps {
    private final WallClock clock;
    private final Runnable wake;
    private WallClock.@Nullable Alarm alarm;
    private long time;
    private volatile boolean rang;

    WakeUps(WallClock clock, Runnable wake) {
        this.clock = clock;
        this.wake = wake;
    }

    /** Makes sure of a wake-up no later than {@code delayMillis} from {@code now}. It may come earlier. */
    void within(long now, long delayMillis) {
        if (alarm != null && !rang && time <= now + delayMillis) {
            return;
        }
        cancel();
        rang = false;
        time = now + delayMillis;
        alarm = clock.after(delayMillis, () -> {
            rang = true;
            wake.run();
        });
        // A clock that moved while the alarm was being set has made it late by as much.
        if (clock.millis() >= time) {
            wake.run();
        }
    }

    void cancel() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }
}
