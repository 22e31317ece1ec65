package io.felucca.runtime.window;

import java.io.Serializable;

/** The boundaries of {@code [RANGE range SLIDE slide]}. The window at boundary e holds the times in [e - range, e). */
public record Period(long range, long slide) implements Serializable {
    /** The first boundary later than {@code time}. */
    public long boundaryAfter(long time) {
        return Math.floorDiv(time, slide) * slide + slide;
    }

    /** The last boundary whose window could hold {@code time}. It is not after that time if the time is in a gap. */
    public long lastBoundaryOf(long time) {
        return Math.floorDiv(time + range, slide) * slide;
    }

    /** Whether a row at {@code time} belonged to some window, but to none that ends after {@code clock}. */
    public boolean hasPassed(long time, long clock) {
        return lastBoundaryOf(time) > time && lastBoundaryOf(time) <= clock;
    }

    /** A time that is {@code count} slides after {@code time}, or as far as the clock can go. */
    public long slidesAfter(long time, int count) {
        return slide > Long.MAX_VALUE / 4 / count ? Long.MAX_VALUE : time + slide * count;
    }
}
