package io.felucca.runtime.time;

/** The time of day, and alarms set by it. Tests supply one that they move by hand. */
public interface WallClock {
    /** A call that is waiting for its time. */
    interface Alarm {
        void cancel();
    }

    /** The real clock. Its one thread exists only while an alarm is set. */
    static WallClock system() {
        return SystemClock.INSTANCE;
    }

    /** Epoch milliseconds. They may step backwards. */
    long millis();

    /** Calls {@code action}, which must be brief, once that many milliseconds have passed. */
    Alarm after(long delayMillis, Runnable action);
}
