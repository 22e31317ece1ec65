package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reports the last n rows of a partition after every m-th of its rows. Rows that two consecutive reports share stay.
 *
 * <pre>
 * rows 3, slide 2:   in  a  b        c  d
 *                    out    +a +b       -a +c +d
 * </pre>
 */
public final class JumpingWindow implements KeyedOperator {
    /** The window's columns, those that partition it, n and m. */
    public record Spec(List<Type> types, List<Integer> keys, long count, long slide) implements KeyedOperator.Spec {
        @Override
        public KeyedOperator create(Bindings bindings) {
            return new JumpingWindow(this);
        }
    }

    private static final int NO_PARTITION = -1;

    private final Spec spec;
    private final PartitionKeys keys;
    private final PartitionQueues partitions;
    private final LastReport reports;

    /** For each partition, how many rows have come since its last report, and the slot of the first of them. */
    private long[] newRows = {};

    private int[] firstNewSlots = {};
    private int lastReported = NO_PARTITION;

    private JumpingWindow(Spec spec) {
        this.spec = spec;
        keys = new PartitionKeys(spec.types(), spec.keys());
        partitions = new PartitionQueues(spec.types());
        reports = new LastReport(spec.types());
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        reports.beginRound();
        int[] ids = keys.assign(in);
        makeRoom();
        for (int row = 0; row < in.size(); row++) {
            int partition = ids[row];
            if (partitions.count(partition) == spec.count()) {
                partitions.removeFirst(partition);
            }
            int slot = partitions.add(partition, in, row, in.times()[row]);
            if (newRows[partition]++ == 0) {
                firstNewSlots[partition] = slot;
            }
            if (newRows[partition] == spec.slide()) {
                report(round, partition, in.times()[row], in.steps()[row]);
            }
        }
        partitions.reclaim();
        return reports.changes();
    }

    private void makeRoom() {
        if (newRows.length < keys.limit()) {
            firstNewSlots = Ints.atLeast(firstNewSlots, keys.limit());
            newRows = Arrays.copyOf(newRows, firstNewSlots.length);
        }
    }

    private void report(Round round, int partition, long time, long step) {
        int first = partitions.first(partition);
        int staying = partition == lastReported ? oldRows(partition) : 0;
        int firstEntering = staying == 0 ? first : firstNewSlots[partition];
        round.addReport(step, partitions.time(first), time);
        reports.copy(new Round.Boundary(step, partitions.time(first), time), partitions, firstEntering, staying);
        newRows[partition] = 0;
        lastReported = partition;
    }

    /** How many of a partition's rows were in its last report. */
    private int oldRows(int partition) {
        return (int) Math.max(0, partitions.count(partition) - newRows[partition]);
    }

    /** A report that has been made stands until the next one. */
    @Override
    public Batch forget(Batch idle) {
        for (int partition : keys.find(idle)) {
            while (partitions.count(partition) > 0) {
                partitions.removeFirst(partition);
            }
            newRows[partition] = 0;
        }
        keys.sweep(partition -> partitions.count(partition) == 0);
        reports.beginRound();
        return reports.changes();
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + partitions.bytes() + reports.bytes() + 12L * newRows.length;
    }

    @Override
    public List<Batch> save() {
        int[] all = IntStream.range(0, keys.limit())
                .filter(partition -> partitions.count(partition) > 0)
                .toArray();
        return List.of(partitions.save(all), keys.describe(all, partition -> newRows[partition]), reports.save());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        partitions.restore(state.get(0), keys);
        Batch counts = state.get(1);
        int[] ids = keys.assignByLeadingColumns(counts);
        makeRoom();
        for (int row = 0; row < counts.size(); row++) {
            int partition = ids[row];
            newRows[partition] = keys.value(counts, row, 0);
            firstNewSlots[partition] = partitions.first(partition);
            for (int old = oldRows(partition); old > 0; old--) {
                firstNewSlots[partition] = partitions.next(firstNewSlots[partition]);
            }
        }
        Batch reported = state.get(2);
        reports.restore(reported);
        lastReported = reported.size() == 0 ? NO_PARTITION : keys.assign(reported)[0];
    }
}
