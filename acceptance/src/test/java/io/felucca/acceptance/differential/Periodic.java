package io.felucca.acceptance.differential;

import static io.felucca.acceptance.differential.Sliding.last;
import static io.felucca.acceptance.differential.Sliding.where;

import io.felucca.acceptance.differential.History.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A window on the stream a that reports, as Felucca spells it, and a plain model of its reports. */
record Periodic(String sql, List<String> streams, Function<History, List<Report>> model) {
    /** The rows of one report, which sees the table after {@code version} commits. */
    record Report(long time, List<Row> rows, int version) {}

    private static final List<String> ONE = List.of("a");

    /** A stream with no window, in a query that treats each row alone and so looks the table up. */
    static final Periodic LOOKUP = new Periodic(
            "a",
            ONE,
            history -> history.rows("a").stream()
                    .map(row -> new Report(row.time(), List.of(row), row.version()))
                    .toList());

    static Periodic random(Random random) {
        int size = 1 + random.nextInt(12);
        int slide = 1 + random.nextInt(8);
        boolean byKey = random.nextBoolean();
        return switch (random.nextInt(5)) {
            case 0 -> new Periodic("a " + hopSql(size, slide), ONE, history -> hops(history, size, slide));
            case 1 ->
                cut(
                        byKey,
                        "ROWS " + (1 + size / 3) + " SLIDE " + (1 + slide / 2),
                        (history, rows) -> jumps(rows, 1 + size / 3, 1 + slide / 2));
            case 2 ->
                cut(
                        byKey,
                        "SESSION " + slide + " MILLISECONDS",
                        (history, rows) -> sessions(rows, slide).stream()
                                .map(report -> timed(history, report.time(), report.rows(), ONE))
                                .toList());
            case 3 -> cut(byKey, "UNTIL v > " + (slide - 1), (history, rows) -> marks(history, rows, slide - 1));
            default -> triggered(byKey, random.nextBoolean() ? 0 : 2 + size);
        };
    }

    /** A periodic window as a query of its changes sees it: it holds the rows of its last boundary. */
    static Sliding sliding(Random random, String stream) {
        int size = 1 + random.nextInt(12);
        int slide = 1 + random.nextInt(8);
        return switch (random.nextInt(4)) {
            case 0 -> holdingLast(stream, "[ROWS " + size + " SLIDE " + slide + "]", rows -> jumps(rows, size, slide));
            case 1 -> holdingLast(stream, "[SESSION " + slide + " MILLISECONDS]", rows -> sessions(rows, slide));
            default ->
                new Sliding(
                        stream,
                        hopSql(size, slide),
                        (rows, now) -> between(rows, now / slide * slide - size, now / slide * slide));
        };
    }

    private static Sliding holdingLast(String stream, String sql, Function<List<Row>, List<Report>> reports) {
        return new Sliding(
                stream,
                sql,
                (rows, now) -> reports.apply(rows).stream()
                        .filter(report -> report.time() <= now)
                        .reduce((earlier, later) -> later)
                        .map(Report::rows)
                        .orElse(List.of()));
    }

    private static String hopSql(int range, int slide) {
        return "[RANGE " + range + " MILLISECONDS SLIDE " + slide + " MILLISECONDS]";
    }

    private static Periodic cut(boolean byKey, String sql, BiFunction<History, List<Row>, List<Report>> model) {
        return new Periodic(
                "a [" + (byKey ? "PARTITION BY k " : "") + sql + "]",
                ONE,
                history -> byKey
                        ? Sliding.ofEachKey(history.rows("a"), rows -> model.apply(history, rows))
                        : model.apply(history, history.rows("a")));
    }

    private static List<Report> hops(History history, int range, int slide) {
        List<Report> reports = new ArrayList<>();
        for (long end = 0; end <= history.lastClock(ONE) + range; end += slide) {
            reports.add(timed(history, end, between(history.rows("a"), end - range, end), ONE));
        }
        return reports;
    }

    private static List<Report> jumps(List<Row> rows, int count, int slide) {
        List<Report> reports = new ArrayList<>();
        for (int end = slide; end <= rows.size(); end += slide) {
            Row row = rows.get(end - 1);
            reports.add(new Report(row.time(), last(rows.subList(0, end), count), row.version()));
        }
        return reports;
    }

    private static List<Report> sessions(List<Row> rows, int gap) {
        List<Report> reports = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= rows.size(); end++) {
            long closes = rows.get(end - 1).time() + gap;
            if (end == rows.size() || rows.get(end).time() >= closes) {
                reports.add(new Report(closes, rows.subList(start, end), 0));
                start = end;
            }
        }
        return reports;
    }

    private static List<Report> marks(History history, List<Row> rows, int above) {
        List<Report> reports = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= rows.size(); end++) {
            Row row = rows.get(end - 1);
            if (row.values().v() != null && row.values().v() > above) {
                reports.add(new Report(row.time(), rows.subList(start, end), row.version()));
                start = end;
            }
        }
        long end = history.lastClock(ONE);
        reports.add(new Report(end, rows.subList(start, rows.size()), history.version(end, ONE)));
        return reports;
    }

    private static Periodic triggered(boolean byKey, int timeout) {
        String sql = "a TRIGGER WINDOW BY b" + (byKey ? " PARTITION BY k" : "")
                + (timeout == 0 ? "" : " TIMEOUT " + timeout + " MILLISECONDS");
        return new Periodic(
                sql,
                Script.STREAMS,
                history -> byKey
                        ? Sliding.ofEachKey(history.rows("a"), rows -> {
                            Integer key = rows.get(0).values().k();
                            return beats(
                                    history,
                                    rows,
                                    where(
                                            history.rows("b"),
                                            row -> Objects.equals(row.values().k(), key)),
                                    timeout);
                        })
                        : beats(history, history.rows("a"), history.rows("b"), timeout));
    }

    private static List<Report> beats(History history, List<Row> rows, List<Row> triggers, int timeout) {
        List<Report> reports = new ArrayList<>();
        Long opened = null;
        // Until the first trigger, the timeout counts from the first row.
        long waitsSince = rows.isEmpty() ? Integer.MAX_VALUE : rows.get(0).time();
        for (long now = 0; now <= history.lastClock(Script.STREAMS); now++) {
            List<Row> firing = between(triggers, now, now + 1);
            boolean timesOut = timeout > 0 && now == waitsSince + timeout;
            if (timesOut || !firing.isEmpty()) {
                if (opened != null) {
                    // A trigger may be released when the clock is at its time already, and so after commits at that
                    // clock.
                    int version = Math.max(
                            history.version(now - 1, Script.STREAMS),
                            timesOut ? 0 : firing.get(0).version());
                    reports.add(new Report(now, between(rows, opened, now), version));
                }
                opened = now;
                waitsSince = now;
            }
        }
        return reports;
    }

    /** A report that is made when the clock reaches its time, and so before any commit at that clock. */
    private static Report timed(History history, long time, List<Row> rows, List<String> streams) {
        return new Report(time, rows, history.version(time - 1, streams));
    }

    private static List<Row> between(List<Row> rows, long from, long to) {
        return where(rows, row -> from <= row.time() && row.time() < to);
    }
}
