package io.felucca.examples;

import static io.felucca.examples.ExamplesTest.output;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MonitorsTest {
    @Test
    void aJamGrowsAndClears() throws Exception {
        assertThat(output(TrafficMonitor::main))
                .containsExactly(
                        "2025-03-07T08:12:00Z route 7 has 2 buses stuck",
                        "2025-03-07T08:15:00Z route 7 has 3 buses stuck",
                        "2025-03-07T08:25:00Z route 7 has 2 buses stuck",
                        "2025-03-07T08:26:00Z route 7 is clear");
    }

    @Test
    void theJamsOfARealDayAreThoseThatAPlainLoopFinds() throws Exception {
        Path file = Path.of(System.getProperty("felucca.root"), "../shared/data/events/capmetro_bus_2015-03-07.csv");
        if (!Files.exists(file)) {
            String reason = "Skipping the traffic example on real buses: there is no " + file.normalize();
            System.out.println(reason);
            abort(reason);
        }
        List<String> lines = output(TrafficMonitor::main, file.toString());
        List<Position> positions = Files.readAllLines(file).stream()
                .skip(1)
                .map(Position::parse)
                .sorted(Comparator.comparingLong(Position::time))
                .toList();
        int jams = 0;
        for (long time = positions.get(0).time();
                time < positions.get(positions.size() - 1).time();
                time += 600_000) {
            Map<String, Integer> expected = jamsAt(time, positions);
            assertThat(reportedAt(time, lines))
                    .as("at %s", Instant.ofEpochMilli(time))
                    .isEqualTo(expected);
            jams += expected.size();
        }
        assertThat(jams).isGreaterThan(10);
    }

    private record Position(String bus, long time, boolean crawls, String route) {
        static Position parse(String line) {
            String[] cells = line.split(",", -1);
            return new Position(
                    cells[0],
                    OffsetDateTime.parse(cells[1]).toInstant().toEpochMilli(),
                    Double.parseDouble(cells[2]) < 3,
                    cells[3]);
        }
    }

    private static Map<String, Integer> jamsAt(long time, List<Position> positions) {
        Map<String, Position> newest = new HashMap<>();
        Map<String, Long> crawlsSince = new HashMap<>();
        positions.stream().takeWhile(position -> position.time() <= time).forEach(position -> {
            Position last = newest.put(position.bus(), position);
            if (last == null || !last.crawls() || last.time() + 600_000 < position.time()) {
                crawlsSince.put(position.bus(), position.time());
            }
        });
        Map<String, Integer> stuck = new TreeMap<>();
        newest.values().stream()
                .filter(last ->
                        last.crawls() && last.time() + 600_000 >= time && crawlsSince.get(last.bus()) + 300_000 <= time)
                .forEach(last -> stuck.merge(last.route(), 1, Integer::sum));
        stuck.values().removeIf(buses -> buses < 2);
        return stuck;
    }

    private static Map<String, Integer> reportedAt(long time, List<String> lines) {
        Map<String, Integer> stuck = new TreeMap<>();
        for (String line : lines) {
            String[] words = line.split(" ", -1);
            if (Instant.parse(words[0]).toEpochMilli() <= time) {
                stuck.compute(words[2], (route, old) -> words[3].equals("has") ? Integer.valueOf(words[4]) : null);
            }
        }
        return stuck;
    }

    @Test
    void onlyTheQuoteThatStaysLowRaisesAnAlert() throws Exception {
        assertThat(output(QuoteAlert::main))
                .containsExactly(
                        "2025-03-07T09:12:00Z ACME has been under 1.0 for ten minutes",
                        "2025-03-07T09:25:00Z ACME has recovered");
    }

    @Test
    void bothRulesRaiseAlertsAndOneIsLifted() throws Exception {
        assertThat(output(TransactionMonitor::main))
                .containsExactly(
                        "2025-03-07T12:13:00Z alert: red paid 750.00 after tiny trials",
                        "2025-03-07T12:40:00Z alert: blue is over its hourly limit",
                        "2025-03-07T13:00:00Z lifted: blue is over its hourly limit");
    }

    @Test
    void theUsersOwnFilesAreRead(@TempDir Path folder) throws Exception {
        Path quotes = Files.writeString(
                folder.resolve("the day's quotes.csv"),
                "sym,price,ts\nX,40,2025-01-02 10:00:00\nY,60,2025-01-02 10:30:00\n");
        assertThat(output(QuoteAlert::main, quotes.toString(), "50"))
                .containsExactly("2025-01-02T10:10:00Z X has been under 50.0 for ten minutes");
        Path payments =
                Files.writeString(folder.resolve("payments.csv"), "card,amount,ts\n17,1200,2025-01-02 10:00:00\n");
        assertThat(output(TransactionMonitor::main, payments.toString()))
                .containsExactly("2025-01-02T10:00:00Z alert: 17 is over its hourly limit");
    }
}
