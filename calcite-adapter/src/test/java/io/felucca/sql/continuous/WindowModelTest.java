package io.felucca.sql.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** On seeded input full of ties, each window reports what its definition says, worked out here the slow way. */
class WindowModelTest {
    private static final int SEEDS = 40;

    private record Row(int key, int value, long time) {}

    private record Report(long start, long end, List<Row> rows) {}

    @Test
    void rowsThatSlide() {
        for (int[] size : new int[][] {{1, 1}, {3, 2}, {2, 3}}) {
            check("[PARTITION BY sym ROWS " + size[0] + " SLIDE " + size[1] + "]", (rows, triggers) -> {
                List<Report> reports = new ArrayList<>();
                for (List<Row> part : partitions(rows)) {
                    for (int end = size[1]; end <= part.size(); end += size[1]) {
                        reports.add(report(
                                part.subList(Math.max(0, end - size[0]), end),
                                part.get(end - 1).time()));
                    }
                }
                return reports;
            });
        }
    }

    @Test
    void sessions() {
        check("[PARTITION BY sym SESSION 4 MILLISECONDS]", (rows, triggers) -> {
            List<Report> reports = new ArrayList<>();
            for (List<Row> part : partitions(rows)) {
                for (int first = 0, i = 0; i < part.size(); i++) {
                    long end = part.get(i).time() + 4;
                    if (i + 1 == part.size() || part.get(i + 1).time() >= end) {
                        reports.add(report(part.subList(first, i + 1), end));
                        first = i + 1;
                    }
                }
            }
            return reports;
        });
    }

    @Test
    void until() {
        check("[PARTITION BY sym UNTIL price > 6]", (rows, triggers) -> {
            List<Report> reports = new ArrayList<>();
            for (List<Row> part : partitions(rows)) {
                for (int first = 0, i = 0; i < part.size(); i++) {
                    boolean marked = part.get(i).value() > 6;
                    if (marked || i + 1 == part.size()) {
                        reports.add(report(
                                part.subList(first, i + 1), marked ? part.get(i).time() : last(rows)));
                        first = i + 1;
                    }
                }
            }
            return reports;
        });
    }

    @Test
    void triggers() {
        check(
                "TRIGGER WINDOW BY quotes PARTITION BY sym",
                (rows, triggers) -> triggered(rows, triggers, Integer.MAX_VALUE));
        check(
                "TRIGGER WINDOW BY quotes PARTITION BY sym TIMEOUT 5 MILLISECONDS",
                (rows, triggers) -> triggered(rows, triggers, 5));
    }

    /** Walks the clock a millisecond at a time. */
    private static List<Report> triggered(List<Row> rows, List<Row> triggers, int timeout) {
        List<Report> reports = new ArrayList<>();
        for (List<Row> part : partitions(rows)) {
            long countedFrom = part.get(0).time();
            boolean open = false;
            for (long now = 0; now <= Math.max(last(rows), last(triggers)); now++) {
                long start = countedFrom;
                long end = now;
                if (end - start == timeout
                        || triggers.stream()
                                .anyMatch(each -> each.key() == part.get(0).key() && each.time() == end)) {
                    List<Row> held = part.stream()
                            .filter(row -> row.time() >= start && row.time() < end)
                            .toList();
                    if (open && !held.isEmpty()) {
                        reports.add(new Report(start, end, held));
                    }
                    open = true;
                    countedFrom = now;
                }
            }
        }
        return reports;
    }

    /** Compares an aggregate straight over the window, and one that needs the window's rows. */
    private static void check(String window, BiFunction<List<Row>, List<Row>, List<Report>> model) {
        String select = "SELECT UNIX_MILLIS(WINDOW_START()), COUNT(*), COALESCE(SUM(ts), 0) FROM trades " + window
                + " WHERE price > 3";
        for (String sql : List.of(select, select + " AND ROWTIME <= WINDOW_END()")) {
            ContinuousPlan plan = Harness.plan(sql);
            for (int seed = 0; seed < SEEDS; seed++) {
                Random random = new Random(seed);
                List<Row> rows = rows(random, 80, 1 + seed % 4);
                List<Row> triggers = rows(random, 20, 3 + seed % 16);
                Harness harness = new Harness(plan, false);
                for (String stream : seed % 2 == 0 ? List.of("trades", "quotes") : List.of("quotes", "trades")) {
                    harness.release(
                            stream,
                            (stream.equals("trades") ? rows : triggers)
                                    .stream()
                                            .map(row -> new Object[] {row.key(), row.value(), row.time()})
                                            .toList());
                }
                harness.end();
                assertThat(harness.output)
                        .as("%s, seed %d", sql, seed)
                        .containsExactlyInAnyOrderElementsOf(model.apply(rows, triggers).stream()
                                .map(WindowModelTest::text)
                                .toList())
                        .isSortedAccordingTo(Comparator.comparingLong(
                                change -> Long.parseLong(change.substring(change.indexOf('@') + 1))));
            }
        }
    }

    private static String text(Report report) {
        long[] times = report.rows().stream()
                .filter(row -> row.value() > 3)
                .mapToLong(Row::time)
                .toArray();
        return "+(" + report.start() + ", " + times.length + ", "
                + Arrays.stream(times).sum() + ")@" + report.end();
    }

    private static List<Row> rows(Random random, int count, int longestPause) {
        List<Row> rows = new ArrayList<>();
        for (long time = random.nextInt(10);
                rows.size() < count;
                time += random.nextBoolean() ? 0 : 1 + random.nextInt(longestPause)) {
            rows.add(new Row(random.nextInt(4), random.nextInt(10), time));
        }
        return rows;
    }

    private static Collection<List<Row>> partitions(List<Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(Row::key)).values();
    }

    private static Report report(List<Row> rows, long end) {
        return new Report(rows.get(0).time(), end, rows);
    }

    private static long last(List<Row> rows) {
        return rows.get(rows.size() - 1).time();
    }
}
