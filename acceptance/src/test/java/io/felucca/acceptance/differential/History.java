package io.felucca.acceptance.differential;

import io.felucca.acceptance.differential.Script.Action;
import io.felucca.acceptance.differential.Script.Advance;
import io.felucca.acceptance.differential.Script.Commit;
import io.felucca.acceptance.differential.Script.Insert;
import io.felucca.acceptance.differential.Script.SetContext;
import io.felucca.acceptance.differential.Script.Values;
import io.felucca.acceptance.differential.Script.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A plain model of what a script releases when, and of its table and context after each commit. */
final class History {
    /** Before every time. */
    static final long NO_CLOCK = -1_000_000;

    /**
     * A released row.
     *
     * @param id its place among its stream's
     * @param time its time for a window, which is {@code ts} unless a subquery stamped it anew
     * @param version how many commits came before its release
     */
    record Row(int id, Values values, long ts, long time, int version) {
        Row at(long stamp) {
            return new Row(id, values, ts, stamp, version);
        }
    }

    /** The rows of t by their ids, and the context. */
    record Stored(Map<Integer, Values> table, int context) {
        Stored after(Commit commit) {
            if (commit instanceof Write write) {
                Map<Integer, Values> changed = new TreeMap<>(table);
                changed.compute(write.id(), (id, old) -> write.values());
                return new Stored(changed, context);
            }
            return new Stored(table, ((SetContext) commit).value());
        }
    }

    private final Map<String, Long> watermarks = new HashMap<>();
    private final List<Insert> waiting = new ArrayList<>();
    private final Map<String, List<Row>> released = Map.of("a", new ArrayList<>(), "b", new ArrayList<>());
    private final List<Map<String, Long>> watermarksAtCommits = new ArrayList<>();
    private final List<Stored> versions = new ArrayList<>();

    History(Script script) {
        Stored stored = new Stored(Map.of(), 0);
        for (Commit commit : script.before()) {
            stored = stored.after(commit);
        }
        versions.add(stored);
        for (Action action : script.actions()) {
            if (action instanceof Insert row) {
                waiting.add(row);
                raise(row.stream(), row.ts() - script.delays().get(row.stream()));
            } else if (action instanceof Advance advance) {
                raise(advance.stream(), advance.to());
            } else {
                versions.add(versions.get(versions.size() - 1).after((Commit) action));
                watermarksAtCommits.add(Map.copyOf(watermarks));
            }
        }
        for (String closing : Script.STREAMS) {
            raise(
                    closing,
                    waiting.stream()
                            .filter(row -> row.stream().equals(closing))
                            .mapToLong(Insert::ts)
                            .max()
                            .orElse(NO_CLOCK));
        }
    }

    private void raise(String stream, long to) {
        long watermark = watermarks.merge(stream, to, Math::max);
        List<Insert> due = waiting.stream()
                .filter(row -> row.stream().equals(stream) && row.ts() <= watermark)
                .sorted(Comparator.comparingLong(Insert::ts))
                .toList();
        waiting.removeIf(row -> row.stream().equals(stream) && row.ts() <= watermark);
        List<Row> rows = released.get(stream);
        due.forEach(
                row -> rows.add(new Row(rows.size(), row.values(), row.ts(), row.ts(), watermarksAtCommits.size())));
    }

    /** A stream's rows in the order of their release. */
    List<Row> rows(String stream) {
        return released.get(stream);
    }

    Stored stored(int version) {
        return versions.get(version);
    }

    /** How many commits a query on these streams takes while its clock is at most {@code clock}. */
    int version(long clock, Collection<String> streams) {
        return (int) watermarksAtCommits.stream()
                .filter(marks -> streams.stream().anyMatch(stream -> marks.getOrDefault(stream, NO_CLOCK) <= clock))
                .count();
    }

    /** Where the clock of a query on these streams stops. */
    long lastClock(Collection<String> streams) {
        return streams.stream().mapToLong(watermarks::get).max().orElseThrow();
    }
}
