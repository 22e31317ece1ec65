package io.felucca.value;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes timestamps as text. Text without an offset is UTC. */
public final class Timestamps {
    /** The first millisecond of the year 1. */
    public static final long MIN = -62_135_596_800_000L;

    /** The last millisecond of the year 9999. */
    public static final long MAX = 253_402_300_799_999L;

    private static final String CLOCK = "(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(\\d{4})-(\\d{1,2})-(\\d{1,2})(?:[T ]" + CLOCK + " ?(?:Z|UTC|([+-]\\d\\d(?::?\\d\\d)?))?)?");
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Timestamps() {}

    /** Reads a date, with or without a time and an offset, in SQL's spelling or ISO 8601's. */
    public static Instant parse(String text) {
        Matcher match = TIMESTAMP.matcher(text.strip());
        String expected = "a timestamp like 2025-03-07 16:03:34 or 2025-03-07T10:03:34-06:00";
        if (!match.matches()) {
            throw bad(text, expected);
        }
        try {
            String offset = match.group(8);
            return LocalDate.of(digits(match, 1), digits(match, 2), digits(match, 3))
                    .atTime(time(match, 4))
                    .toInstant(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        } catch (DateTimeException e) {
            throw bad(text, "a date and time that exist");
        }
    }

    public static LocalTime parseTime(String text) {
        Matcher match = TIME.matcher(text.strip());
        if (!match.matches()) {
            throw bad(text, "a time like 16:03:34");
        }
        try {
            return time(match, 1);
        } catch (DateTimeException e) {
            throw bad(text, "a time that exists");
        }
    }

    /** {@code 2025-03-07 16:03:34} in UTC, with milliseconds if there are any. */
    public static String format(long epochMillis) {
        return (epochMillis % 1000 == 0 ? SECONDS : MILLIS).format(Instant.ofEpochMilli(epochMillis));
    }

    /** Returns {@code epochMillis} if it lies in the years 1 to 9999. */
    public static long inRange(long epochMillis) {
        if (epochMillis < MIN || epochMillis > MAX) {
            throw new FeluccaException(
                    SqlState.OUT_OF_RANGE,
                    "the time " + epochMillis + " is outside the years 1 to 9999. Times are epoch milliseconds.");
        }
        return epochMillis;
    }

    private static LocalTime time(Matcher match, int firstGroup) {
        String fraction = match.group(firstGroup + 3);
        int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
        return LocalTime.of(
                digits(match, firstGroup), digits(match, firstGroup + 1), digits(match, firstGroup + 2), nanos);
    }

    private static int digits(Matcher match, int group) {
        String digits = match.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static FeluccaException bad(String text, String expected) {
        return new FeluccaException(SqlState.BAD_DATETIME, Texts.quote(text) + " is not " + expected);
    }
}
