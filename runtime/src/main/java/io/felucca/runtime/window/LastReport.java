package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import io.felucca.runtime.state.RowQueue;
import java.util.List;

/**
 * What a window whose rows decide its boundaries holds between them: the rows that it reported in its last step with a
 * report. They leave in the order they entered.
 */
final class LastReport {
    private static final long NO_STEP = Long.MIN_VALUE;

    private final RowQueue held;
    private final Ints slots = new Ints();
    private final Batch entering;
    private final Batch out;
    private long lastStep = NO_STEP;

    LastReport(List<Type> types) {
        held = new RowQueue(types, false);
        entering = new Batch(types, 0);
        out = new Batch(types, 0);
    }

    void beginRound() {
        out.clear();
        lastStep = NO_STEP;
    }

    /** The round's changes. */
    Batch changes() {
        return out;
    }

    /** Moves a partition's rows from before a time to a report. */
    void take(Round.Boundary report, PartitionQueues from, int partition, long before) {
        slots.clear();
        while (from.hasRowBefore(partition, before)) {
            slots.add(from.removeFirst(partition));
        }
        replace(report, from, 0);
    }

    /** Reports the newest {@code staying} of the rows that are held, and a partition's rows from one slot on. */
    void copy(Round.Boundary report, PartitionQueues from, int firstSlot, int staying) {
        slots.clear();
        for (int slot = firstSlot; slot != RowBag.NONE; slot = from.next(slot)) {
            slots.add(slot);
        }
        replace(report, from, staying);
    }

    /** Empties the window at a boundary that has no rows, unless its step already has a report. */
    void empty(long time, long step) {
        leave(held.size(), time, step);
    }

    private void replace(Round.Boundary report, PartitionQueues from, int staying) {
        leave(held.size() - staying, report.end(), report.step());
        lastStep = report.step();
        entering.clear();
        entering.addRows(from.rows(), slots.array(), slots.size());
        held.add(entering, 0);
        int first = out.size();
        out.addRows(entering, 0, entering.size());
        Changes.stamp(out, first, Op.INSERT, report.end(), report.step());
    }

    private void leave(int count, long time, long step) {
        if (step != lastStep) {
            int first = out.size();
            held.copyTo(out, 0, count);
            held.drop(count);
            Changes.stamp(out, first, Op.DELETE, time, step);
        }
    }

    long bytes() {
        return held.bytes();
    }

    Batch save() {
        return held.toBatch();
    }

    void restore(Batch saved) {
        held.add(saved, 0);
    }
}
