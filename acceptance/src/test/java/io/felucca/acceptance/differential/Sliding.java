package io.felucca.acceptance.differential;

import io.felucca.acceptance.differential.History.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A window as Felucca spells it, and a plain model of the rows that it holds at any clock.
 *
 * @param condition a part of the window that is left to the oracle, since it reads the table or the context
 * @param lag how long after their own time the rows reach the window
 */
record Sliding(String stream, String sql, String condition, int lag, Model model) {
    interface Model {
        /** Given all of the stream's rows, future ones too. */
        List<Row> holds(List<Row> rows, long now);
    }

    Sliding(String stream, String window, Model model) {
        this(stream, stream + " " + window, null, 0, model);
    }

    static Sliding none(String stream) {
        return new Sliding(stream, "", Sliding::seen);
    }

    /** With {@code stored}, the window may read the table and the context. Without it, it may be periodic. */
    static Sliding random(Random random, String stream, boolean stored) {
        int size = 2 + random.nextInt(14);
        int least = random.nextInt(5);
        return switch (random.nextInt(20)) {
            case 0 -> new Sliding(stream, "[ROWS UNBOUNDED]", Sliding::seen);
            case 1, 2 -> partitioned(stream, 1 + random.nextInt(3));
            case 3 -> keyed(stream, least, 0);
            case 4 -> keyed(stream, least - 2, size / 2);
            case 5 -> landmark(stream, 10 + size, random.nextBoolean() ? 0 : 20 + 2 * size);
            case 6, 7 -> byClock(random, stream, size);
            case 8, 9 -> ofSubquery(random, simple(random, stream), size);
            case 10, 11, 12 -> stored ? byStored(random, stream) : Periodic.sliding(random, stream);
            default -> simple(random, stream);
        };
    }

    private static Sliding simple(Random random, String stream) {
        int millis = 2 + random.nextInt(15);
        int count = 1 + random.nextInt(6);
        return random.nextInt(5) < 3
                ? new Sliding(
                        stream,
                        "[RANGE " + millis + " MILLISECONDS]",
                        (rows, now) -> where(seen(rows, now), row -> now - millis < row.time()))
                : new Sliding(stream, "[ROWS " + count + "]", (rows, now) -> last(seen(rows, now), count));
    }

    private static Sliding partitioned(String stream, int count) {
        return new Sliding(
                stream,
                "[PARTITION BY k ROWS " + count + "]",
                (rows, now) -> ofEachKey(seen(rows, now), own -> last(own, count)));
    }

    private static Sliding keyed(String stream, int least, int millis) {
        String sql = "WINDOW (v >= " + least + ") KEY (k)" + (millis == 0 ? "" : " FOR " + millis + " MILLISECONDS");
        return new Sliding(
                stream,
                sql,
                (rows, now) -> ofEachKey(seen(rows, now), own -> {
                    int first = own.size();
                    while (first > 0
                            && own.get(first - 1).values().v() != null
                            && own.get(first - 1).values().v() >= least) {
                        first--;
                    }
                    return first < own.size() && own.get(first).time() + millis <= now ? last(own, 1) : List.of();
                }));
    }

    private static Sliding landmark(String stream, int from, int to) {
        String start = "TIMESTAMP '1970-01-01 00:00:00.%03d'".formatted(from);
        return new Sliding(
                stream,
                to == 0 ? "[SINCE " + start + "]" : "[BETWEEN " + start + " AND " + to + "]",
                (rows, now) -> where(seen(rows, now), row -> from <= row.time() && (to == 0 || row.time() <= to)));
    }

    private static Sliding byClock(Random random, String stream, int millis) {
        String interval = "INTERVAL '0.%03d' SECOND".formatted(millis);
        return switch (random.nextInt(4)) {
            case 0 ->
                new Sliding(
                        stream,
                        "WINDOW (ts + v > NOW())",
                        (rows, now) -> where(
                                seen(rows, now),
                                row -> row.values().v() != null
                                        && row.ts() + row.values().v() > now));
            case 1 ->
                new Sliding(
                        stream,
                        "WINDOW (ROWTIME >= NOW() - " + interval + ") KEY (k)",
                        (rows, now) -> where(
                                ofEachKey(seen(rows, now), own -> last(own, 1)), row -> row.ts() >= now - millis));
            case 2 ->
                new Sliding(
                        stream,
                        "WINDOW (NOW() BETWEEN ts + 2 AND ts + " + millis + " OR k = 0 AND NOT (NOW() > ts))",
                        (rows, now) -> where(
                                seen(rows, now),
                                row -> (row.ts() + 2 <= now && now <= row.ts() + millis)
                                        || (Integer.valueOf(0)
                                                        .equals(row.values().k())
                                                && now <= row.ts())));
            default ->
                new Sliding(
                        stream,
                        "(SELECT * FROM " + stream + " [ROWS 5] WHERE ROWTIME + " + interval + " <= NOW())",
                        null,
                        0,
                        (rows, now) -> where(last(seen(rows, now), 5), row -> row.ts() + millis <= now));
        };
    }

    private static Sliding byStored(Random random, String stream) {
        String condition = List.of(
                        "v > {context}",
                        "k IN (SELECT k FROM t)",
                        "v >= (SELECT MIN(v) FROM t) OR k = {context}",
                        "k NOT IN (SELECT k FROM t WHERE v > 2)")
                .get(random.nextInt(4));
        boolean keyed = random.nextBoolean();
        Model model = keyed ? partitioned(stream, 1).model() : Sliding::seen;
        return new Sliding(
                stream, stream + " WINDOW (" + condition + ")" + (keyed ? " KEY (k)" : ""), condition, 0, model);
    }

    private static Sliding ofSubquery(Random random, Sliding window, int millis) {
        String stream = window.stream();
        String clause = window.sql().substring(stream.length());
        // The rows that leave in one step have no order among them, so only a range may follow DSTREAM.
        if (random.nextBoolean() && clause.contains("RANGE")) {
            String leaving =
                    "(SELECT DSTREAM(k, v, d, s, m, ts) FROM " + stream + " [RANGE " + millis + " MILLISECONDS])";
            return new Sliding(stream, leaving + clause, null, millis, window.model());
        }
        return new Sliding(
                stream,
                "(SELECT * FROM " + stream + " WHERE s IS NOT NULL)" + clause,
                null,
                0,
                (rows, now) ->
                        window.model().holds(where(rows, row -> row.values().s() != null), now));
    }

    /** A subquery's clock stops with its own stream, so a row that it would give later never comes. */
    List<Row> holds(History history, long now) {
        List<Row> rows = history.rows(stream).stream()
                .map(row -> row.at(row.time() + lag))
                .toList();
        return model.holds(seen(rows, history.lastClock(List.of(stream))), now);
    }

    static List<Row> seen(List<Row> rows, long now) {
        return where(rows, row -> row.time() <= now);
    }

    static List<Row> where(List<Row> rows, Predicate<Row> test) {
        return rows.stream().filter(test).toList();
    }

    static List<Row> last(List<Row> rows, int count) {
        return rows.subList(Math.max(0, rows.size() - count), rows.size());
    }

    static <T> List<T> ofEachKey(List<Row> rows, Function<List<Row>, List<T>> part) {
        Map<Integer, List<Row>> byKey = new LinkedHashMap<>();
        rows.forEach(row -> byKey.computeIfAbsent(row.values().k(), key -> new ArrayList<>())
                .add(row));
        return byKey.values().stream().map(part).flatMap(Collection::stream).toList();
    }
}
