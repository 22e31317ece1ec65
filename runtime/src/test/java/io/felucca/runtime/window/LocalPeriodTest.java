package io.felucca.runtime.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows in a zone, around changes of its clocks: by an hour, by half of one, at midnight, and by a whole day. */
class LocalPeriodTest {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    @ParameterizedTest
    @CsvSource({
        "Europe/Oslo, 2026-03-29", "Europe/Oslo, 2026-10-25", "Australia/Lord_Howe, 2026-04-05",
                "America/Sao_Paulo, 2017-10-15",
        "America/Sao_Paulo, 2018-02-18", "America/Havana, 2025-11-02", "Pacific/Apia, 2011-12-30",
                "Asia/Kathmandu, 1969-12-31"
    })
    void windowsFollowTheWallClock(ZoneId zone, LocalDate change) {
        long from = change.minusDays(2).atStartOfDay(zone).toInstant().toEpochMilli();
        for (long time = from; time < from + 5 * DAY; time += 15 * MINUTE) {
            LocalDate tomorrow =
                    Instant.ofEpochMilli(time).atZone(zone).toLocalDate().plusDays(1);
            Period days = Period.local(3 * DAY, DAY, zone);
            long end = days.boundaryAfter(time);
            assertThat(end).isEqualTo(tomorrow.atStartOfDay(zone).toInstant().toEpochMilli());
            assertThat(days.startOf(end))
                    .isEqualTo(
                            tomorrow.minusDays(3).atStartOfDay(zone).toInstant().toEpochMilli());

            for (long slide : new long[] {30 * MINUTE, 45 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY}) {
                assertInOneWindow(Period.local(slide, slide, zone), time);
                assertStartsKeepTheirOrder(Period.local(DAY, slide, zone), time);
            }
        }
    }

    private static void assertInOneWindow(Period tumbling, long time) {
        long end = tumbling.boundaryAfter(time);
        assertThat(time).isBetween(tumbling.startOf(end), end - 1);
        assertThat(tumbling.startOf(tumbling.boundaryAfter(end))).isEqualTo(end);
        assertThat(tumbling.lastBoundaryOf(time)).isEqualTo(end);
        assertThat(tumbling.paneStart(time)).isEqualTo(tumbling.startOf(end));
    }

    private static void assertStartsKeepTheirOrder(Period period, long time) {
        long end = period.boundaryAfter(time);
        assertThat(period.startOf(end)).isLessThanOrEqualTo(period.startOf(period.boundaryAfter(end)));
        long last = period.lastBoundaryOf(time);
        assertThat(time).isBetween(period.startOf(last), period.startOf(period.boundaryAfter(last)) - 1);
    }
}
