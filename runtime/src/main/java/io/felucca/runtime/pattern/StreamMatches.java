package io.felucca.runtime.pattern;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pattern in a stream with no window. A match enters when it is certain, and never leaves.
 *
 * <pre>
 * A B+ WITHIN 10, B AS x > PREV(x):   in   1@0  2@1  1@2      5@3
 *                                     out            (1, 2)@2       (1, 5)@12
 * </pre>
 *
 * <p>A partition is forgotten once it has no open attempt, unless PREV or MATCH_NUMBER will need its past. If ORDER BY
 * has keys after the time, the rows of each time wait until the clock has passed it.
 */
public final class StreamMatches implements KeyedOperator {
    /** The first key of the recognition's order, if it has any, is the stream's time. */
    public record Spec(Recognition recognition) implements KeyedOperator.Spec {
        @Override
        public List<Type> types() {
            return recognition.output();
        }

        @Override
        public List<Integer> keys() {
            return recognition.keyColumns();
        }

        @Override
        public KeyedOperator create(Bindings bindings) {
            return new StreamMatches(recognition, bindings);
        }
    }

    private static final int PARTITION_BYTES = 280;

    private final class Partition {
        final List<@Nullable Object> key;
        final Matcher matcher = new Matcher(recognizer, spec.skip() == Recognition.Skip.TO_NEXT_ROW && !numbered);

        /** The row by which it stands in {@link #open}, and that attempt's deadline. */
        @Nullable
        InputRow first;

        long deadline = NEVER;
        long counted;

        Partition(List<@Nullable Object> key) {
            this.key = key;
        }
    }

    /** Stamps what the matchers give with the present step. */
    private final class Sink implements Recognizer.Output {
        @Nullable
        Round round;

        long time;
        long step;

        @Override
        public void row(@Nullable Object[] values) {
            InputRow.write(values, out, out.addChange(Op.INSERT, time, step));
        }

        @Override
        public void failed(InputRow row, RuntimeException cause) {
            if (round != null) {
                row.reject(round, step, cause);
            }
        }
    }

    private final Recognition spec;
    private final Recognizer recognizer;
    private final boolean numbered;
    private final Batch out;
    private final Sink sink = new Sink();
    private final Map<List<@Nullable Object>, Partition> partitions = new LinkedHashMap<>();

    /** The partitions that have an open attempt, the oldest first. */
    private final TreeSet<Partition> open = new TreeSet<>(Comparator.<Partition>comparingLong(each -> each.deadline)
            .thenComparingLong(each -> Objects.requireNonNull(each.first).serial));

    /** The rows that wait to be sorted, and when they may go. */
    private final List<InputRow> tied = new ArrayList<>();

    private long tiedUntil = NEVER;
    private long serial;
    private long bytes;

    private StreamMatches(Recognition spec, Bindings bindings) {
        this.spec = spec;
        recognizer = new Recognizer(spec, bindings);
        numbered = spec.numbersMatches();
        out = new Batch(spec.output(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        sink.round = round;
        for (int i = 0; i < in.size(); i++) {
            long time = in.times()[i];
            runDue(round, time);
            sink.time = time;
            sink.step = in.steps()[i];
            InputRow row = new InputRow(spec, in, i, serial++);
            if (spec.order().size() > 1) {
                hold(row, time);
            } else {
                add(row);
                expire(time);
            }
        }
        runDue(round, round.clock());
        if (round.phase() == Round.Phase.END && !(open.isEmpty() && tied.isEmpty())) {
            sink.time = round.clock();
            sink.step = round.extraStep(0);
            release();
            expire(NEVER);
        }
        return out;
    }

    private void runDue(Round round, long until) {
        for (long due = nextDue(); due <= until; due = nextDue()) {
            sink.time = due;
            sink.step = round.stepAt(due);
            release();
            expire(due);
            round.checkSpace(bytes + Footprint.arrays(out));
        }
    }

    private void hold(InputRow row, long time) {
        tied.add(row);
        tiedUntil = time + 1;
        bytes += row.bytes;
    }

    private void release() {
        tied.sort(InputRow.order(spec));
        for (InputRow row : tied) {
            bytes -= row.bytes;
            add(row);
        }
        tied.clear();
        tiedUntil = NEVER;
    }

    private void add(InputRow row) {
        Partition partition = partitionOf(row.values);
        partition.matcher.add(row, sink);
        file(partition);
    }

    private Partition partitionOf(@Nullable Object[] values) {
        return partitions.computeIfAbsent(InputRow.key(spec, values), Partition::new);
    }

    /** Ends the attempts whose time is up. A row from a stream that was idle can start one that is overdue at once. */
    private void expire(long now) {
        while (!open.isEmpty() && open.first().deadline <= now) {
            Partition partition = open.first();
            partition.matcher.expire(now, sink);
            file(partition);
        }
    }

    /** Notes a partition's oldest attempt and its size, or forgets it. */
    private void file(Partition partition) {
        Matcher matcher = partition.matcher;
        InputRow first = matcher.firstOpenRow();
        if (first != partition.first) {
            if (partition.first != null) {
                open.remove(partition);
            }
            partition.first = first;
            partition.deadline = matcher.deadline();
            if (first != null) {
                open.add(partition);
            }
        }
        boolean needed = matcher.holdsRows() || (numbered && matcher.matches() > 0);
        long now = needed ? PARTITION_BYTES + Footprint.of(partition.key) + matcher.bytes() : 0;
        bytes += now - partition.counted;
        partition.counted = now;
        if (!needed) {
            partitions.remove(partition.key);
        }
    }

    /** The open attempts of those keys are dropped, and the matches that were reported stay. */
    @Override
    public Batch forget(Batch keys) {
        for (int row = 0; row < keys.size(); row++) {
            Partition partition = partitions.remove(InputRow.key(spec, InputRow.valuesOf(keys, row)));
            if (partition != null) {
                bytes -= partition.counted;
                if (partition.first != null) {
                    open.remove(partition);
                }
            }
        }
        return new Batch(spec.output(), 0);
    }

    @Override
    public long nextDue() {
        return Math.min(tiedUntil, open.isEmpty() ? NEVER : open.first().deadline);
    }

    @Override
    public long stateBytes() {
        return bytes;
    }

    /** The rows kept for PREV, those of open attempts, those that wait to be sorted, and each key's count of matches. */
    @Override
    public List<Batch> save() {
        Batch past = new Batch(spec.input(), 0);
        Batch pending = new Batch(spec.input(), 0);
        Batch waiting = new Batch(spec.input(), 0);
        Batch counts = new Batch(
                Stream.concat(spec.input().stream().limit(spec.keys()), Stream.of(Type.BIGINT))
                        .toList(),
                0);
        for (Partition partition : partitions.values()) {
            partition.matcher.pastRows().forEach(row -> row.saveTo(past));
            partition.matcher.openRows().forEach(row -> row.saveTo(pending));
            int row = counts.addRow();
            InputRow.write(partition.key.toArray(), counts, row);
            counts.column(spec.keys()).setLong(row, partition.matcher.matches());
        }
        tied.forEach(row -> row.saveTo(waiting));
        return List.of(past, pending, waiting, counts);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch counts = state.get(3);
        restoreRows(state.get(0), row -> partitionOf(row.values).matcher.restorePast(row));
        // Whatever matches this finds have been reported, and the next round clears them away.
        restoreRows(state.get(1), row -> partitionOf(row.values).matcher.add(row, sink));
        restoreRows(state.get(2), row -> hold(row, clock));
        for (int row = 0; row < counts.size(); row++) {
            Partition partition = partitionOf(InputRow.valuesOf(counts, row));
            partition.matcher.restoreMatches(counts.column(spec.keys()).getLong(row));
            file(partition);
        }
    }

    private void restoreRows(Batch saved, Consumer<InputRow> taker) {
        for (int i = 0; i < saved.size(); i++) {
            InputRow row = InputRow.restore(spec, saved, i);
            serial = Math.max(serial, row.serial + 1);
            taker.accept(row);
        }
    }
}
