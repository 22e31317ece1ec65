package io.felucca.engine.stream;

import io.felucca.runtime.time.WallClock;

/**
 * A database's one order. Whoever releases rows, moves a watermark, commits to tables or starts a query does it while
 * synchronized on this object, and never waits for a query while they are.
 */
public final class Sequence {
    private final WallClock clock;
    private final DeadLetters deadLetters = new DeadLetters();

    public Sequence(WallClock clock) {
        this.clock = clock;
    }

    public WallClock clock() {
        return clock;
    }

    public DeadLetters deadLetters() {
        return deadLetters;
    }
}
