package io.felucca.sql.scalar;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Timestamps;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** The calendar, in UTC. A time is epoch milliseconds. */
public final class Datetimes {
    public static final long DAY = 86_400_000;

    private static final long MONTHS_IN_RANGE = 12 * 10_000;

    private Datetimes() {}

    /** The date of a time, as days since the epoch. */
    public static long day(long time) {
        return Math.floorDiv(time, DAY);
    }

    public static long timeOfDay(long time) {
        return Math.floorMod(time, DAY);
    }

    public static LocalDate date(long time) {
        return LocalDate.ofEpochDay(day(time));
    }

    /** From 1 for Sunday to 7 for Saturday. */
    public static long dayOfWeek(long time) {
        return Math.floorMod(day(time) + 4, 7L) + 1;
    }

    public static long addMillis(long time, long millis) {
        return Timestamps.inRange(Integers.add(time, millis));
    }

    /** A day that the month lacks becomes its last. */
    public static long addMonths(long time, long months) {
        if (months < -MONTHS_IN_RANGE || months > MONTHS_IN_RANGE) {
            throw new FeluccaException(
                    SqlState.OUT_OF_RANGE,
                    Timestamps.format(time) + " plus " + months + " months is outside the years 1 to 9999");
        }
        return Timestamps.inRange(date(time).plusMonths(months).toEpochDay() * DAY + timeOfDay(time));
    }

    /** The whole months that have passed, toward zero. From 31 January to 28 February is one. */
    public static long monthsBetween(long from, long to) {
        if (to < from) {
            return -monthsBetween(to, from);
        }
        long months = ChronoUnit.MONTHS.between(date(from).withDayOfMonth(1), date(to).withDayOfMonth(1));
        return addMonths(from, months) > to ? months - 1 : months;
    }

    /** The last multiple of {@code unit} at or before a time. */
    public static long floor(long time, long unit) {
        return time - Math.floorMod(time, unit);
    }

    /** Returns a count of months if an interval can hold it. */
    public static long months(long months) {
        if (months != (int) months) {
            throw new FeluccaException(SqlState.OUT_OF_RANGE, months + " months is out of range for an interval");
        }
        return months;
    }
}
