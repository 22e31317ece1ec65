package io.felucca.acceptance.differential;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Random input for the streams a and b and the table t, with NULLs, ties, disorder and commits; and a plain model of what
 * that input releases when.
 */
final class Script {
    static final long FOREVER = 1_000_000;
    static final long ALWAYS = -1_000_000;
    static final List<String> STREAMS = List.of("a", "b");

    sealed interface Action {}

    /** The columns are k INT, v INT, d DOUBLE, s VARCHAR, m DECIMAL(6, 2) and ts BIGINT. */
    record Row(String stream, Integer k, Integer v, Double d, String s, String m, long ts) implements Action {}

    record Advance(String stream, long to) implements Action {}

    /** Sets the row of t with this id, or deletes it if {@code label} is null. */
    record Commit(int id, Integer k, String label) implements Action {}

    /** A row, and how many commits came before its release. */
    record Released(Row row, int version) {}

    final Map<String, Integer> delays = new HashMap<>();
    final List<Commit> initialTable = new ArrayList<>();
    final List<Action> actions = new ArrayList<>();

    private final Map<String, Long> watermarks = new HashMap<>();
    private final List<Row> waiting = new ArrayList<>();
    private final List<Released> released = new ArrayList<>();
    private final List<Map<String, Long>> watermarksAtCommits = new ArrayList<>();

    Script(Random random) {
        STREAMS.forEach(stream -> delays.put(stream, random.nextBoolean() ? 0 : 1 + random.nextInt(5)));
        for (int id = random.nextInt(4); id > 0; id--) {
            initialTable.add(new Commit(id, small(random), "t" + random.nextInt(3)));
        }
        Map<String, Long> now = new HashMap<>(Map.of("a", 10L, "b", 10L));
        String stream = "a";
        for (int i = 15 + random.nextInt(50); i > 0; i--) {
            stream = random.nextInt(4) == 0 ? STREAMS.get(random.nextInt(2)) : stream;
            long time = now.merge(
                    stream, (long) (random.nextInt(12) == 0 ? random.nextInt(25) : random.nextInt(3)), Long::sum);
            int choice = random.nextInt(20);
            if (choice < 2) {
                actions.add(new Commit(
                        random.nextInt(5), small(random), random.nextInt(4) == 0 ? null : "t" + random.nextInt(3)));
                watermarksAtCommits.add(Map.copyOf(watermarks));
            } else if (choice == 2) {
                actions.add(new Advance(stream, time));
                raise(stream, time);
            } else {
                // A row exactly at the watermark comes after what was due at its time, so make many of those.
                int behind = random.nextInt(3) == 0 ? 10 : random.nextInt(delays.get(stream) + 1) / 2;
                add(randomRow(random, stream, Math.max(watermarks.getOrDefault(stream, time), time - behind)));
            }
        }
        for (String closing : STREAMS) {
            raise(
                    closing,
                    waiting.stream()
                            .filter(row -> row.stream().equals(closing))
                            .mapToLong(Row::ts)
                            .max()
                            .orElse(ALWAYS));
        }
    }

    private static Row randomRow(Random random, String stream, long time) {
        return new Row(
                stream,
                small(random),
                random.nextInt(8) == 0 ? null : Integer.valueOf(random.nextInt(12) - 3),
                random.nextInt(8) == 0 ? null : Double.valueOf((random.nextInt(40) - 10) / 4.0),
                random.nextInt(8) == 0 ? null : "s" + random.nextInt(3),
                random.nextInt(8) == 0 ? null : (random.nextInt(9) - 2) + "." + random.nextInt(4) * 25,
                time);
    }

    private static Integer small(Random random) {
        return random.nextInt(8) == 0 ? null : Integer.valueOf(random.nextInt(4));
    }

    private void add(Row row) {
        actions.add(row);
        waiting.add(row);
        raise(row.stream(), row.ts() - delays.get(row.stream()));
    }

    private void raise(String stream, long to) {
        long watermark = watermarks.merge(stream, to, Math::max);
        List<Row> due = waiting.stream()
                .filter(row -> row.stream().equals(stream) && row.ts() <= watermark)
                .sorted(Comparator.comparingLong(Row::ts))
                .toList();
        waiting.removeIf(row -> row.stream().equals(stream) && row.ts() <= watermark);
        due.forEach(row -> released.add(new Released(row, watermarksAtCommits.size())));
    }

    /** A stream's rows in the order of their release. */
    List<Released> released(String stream) {
        return released.stream()
                .filter(each -> each.row().stream().equals(stream))
                .toList();
    }

    List<Commit> commits() {
        return actions.stream()
                .filter(Commit.class::isInstance)
                .map(Commit.class::cast)
                .toList();
    }

    /** The clock of a query on these streams at a commit, or {@link #ALWAYS} if it has none yet. */
    long clockAtCommit(int commit, List<String> streams) {
        return streams.stream()
                .mapToLong(stream -> watermarksAtCommits.get(commit).getOrDefault(stream, ALWAYS))
                .min()
                .orElseThrow();
    }

    /** Where the clock of a query on these streams stops. */
    long lastClock(List<String> streams) {
        return streams.stream().mapToLong(watermarks::get).max().orElseThrow();
    }
}
