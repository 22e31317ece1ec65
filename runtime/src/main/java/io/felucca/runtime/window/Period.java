package io.felucca.runtime.window;

import java.io.Serializable;
import java.time.ZoneId;

/**
 * The boundaries of {@code [RANGE range SLIDE slide]}. The window at boundary e holds the times from {@link #startOf} e up
 * to, but not including, e. A later boundary never has an earlier start.
 */
public sealed interface Period extends Serializable permits FixedPeriod, LocalPeriod {
    /** Windows of one length that end {@code offset} after each multiple of the slide. */
    static Period fixed(long range, long slide, long offset) {
        return new FixedPeriod(range, slide, offset);
    }

    /** Windows that follow the clocks of a time zone. */
    static Period local(long range, long slide, ZoneId zone) {
        return LocalPeriod.of(range, slide, zone);
    }

    /** The usual distance between boundaries. */
    long slide();

    /** The first boundary later than {@code time}. */
    long boundaryAfter(long time);

    /** The earliest time that a boundary's window holds. */
    long startOf(long boundary);

    /** The last boundary whose window could hold {@code time}. It is not after that time if the time is in a gap. */
    long lastBoundaryOf(long time);

    /** The start of the pane that holds a time. No window starts or ends inside a pane. */
    long paneStart(long time);

    /** The end of the pane that holds a time. */
    long paneEnd(long time);

    /** Whether a row at {@code time} belonged to some window, but to none that ends after {@code clock}. */
    default boolean hasPassed(long time, long clock) {
        long last = lastBoundaryOf(time);
        return last > time && last <= clock;
    }

    /** A time that is about {@code count} slides after {@code time}, or as far as the clock can go. */
    default long slidesAfter(long time, int count) {
        return slide() > Long.MAX_VALUE / 4 / count ? Long.MAX_VALUE : time + slide() * count;
    }
}
