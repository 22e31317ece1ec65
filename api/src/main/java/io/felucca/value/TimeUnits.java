package io.felucca.value;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The units of time that have a fixed length. */
public final class TimeUnits {
    /** The milliseconds in each, by its singular name in lower case. */
    public static final Map<String, Long> MILLIS = Map.of(
            "millisecond", 1L,
            "second", 1000L,
            "minute", 60_000L,
            "hour", 3_600_000L,
            "day", 86_400_000L,
            "week", 604_800_000L);

    private TimeUnits() {}

    /** The milliseconds in the unit with this singular name, in any case; 0 if there is no such unit. */
    public static long millisIn(String unit) {
        return MILLIS.getOrDefault(unit.toLowerCase(Locale.ROOT), 0L);
    }

    /** A length of time in words, in the largest unit up to a day that divides it: {@code 90 seconds}. */
    public static String describe(long millis) {
        for (String unit : List.of("day", "hour", "minute", "second")) {
            if (millis > 0 && millis % millisIn(unit) == 0) {
                return Texts.count(millis / millisIn(unit), unit);
            }
        }
        return Texts.count(millis, "millisecond");
    }
}
