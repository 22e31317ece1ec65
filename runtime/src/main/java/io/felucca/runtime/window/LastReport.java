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
 * What a window whose rows decide its boundaries holds between them: the rows of its last report. They leave in the
 * order they entered.
 *
 * <p>Several partitions can reach a boundary in one step. Their reports are then either kept apart, by giving all but
 * the first an extra step, or made as one. Extra steps come at the end of a round, so a window that keeps reports apart
 * must end its rounds at each time when that may happen.
 *
 * <pre>
 * sessions a and b both end at 10:   apart     -old +a | -a +b
 *                                    together  -old +a +b
 * </pre>
 */
final class LastReport {
    private static final long NO_STEP = Long.MIN_VALUE;

    private final boolean apart;
    private final RowQueue held;
    private final Ints slots = new Ints();
    private final Batch entering;
    private final Batch out;
    private long lastStep = NO_STEP;
    private int extraSteps;

    LastReport(List<Type> types, boolean apart) {
        this.apart = apart;
        held = new RowQueue(types, false);
        entering = new Batch(types, 0);
        out = new Batch(types, 0);
    }

    void beginRound() {
        out.clear();
        lastStep = NO_STEP;
        extraSteps = 0;
    }

    /** The round's changes. */
    Batch changes() {
        return out;
    }

    /** Moves a partition's rows from before a time to a report with these bounds, if it has any such rows. */
    boolean take(Round round, long step, long start, long end, Partitions from, int partition, long before) {
        slots.clear();
        while (from.count(partition) > 0 && from.time(from.first(partition)) < before) {
            slots.add(from.removeFirst(partition));
        }
        if (slots.size() > 0) {
            report(round, step, start, end, from, 0);
        }
        return slots.size() > 0;
    }

    /** Reports the newest {@code staying} of the rows that are held, and a partition's rows from one slot on. */
    void copy(Round round, long step, long start, long end, Partitions from, int firstSlot, int staying) {
        slots.clear();
        for (int slot = firstSlot; slot != RowBag.NONE; slot = from.next(slot)) {
            slots.add(slot);
        }
        report(round, step, start, end, from, staying);
    }

    private void report(Round round, long cause, long start, long end, Partitions from, int staying) {
        boolean taken = cause == lastStep || extraSteps > 0;
        long step = taken && apart ? round.extraStep(1 + extraSteps++) : cause;
        if (!taken || apart) {
            leave(held.size() - staying, end, step);
        }
        lastStep = cause;
        entering.clear();
        entering.addRows(from.rows(), slots.array(), slots.size());
        held.add(entering, 0);
        int first = out.size();
        out.addRows(entering, 0, entering.size());
        Changes.stamp(out, first, Op.INSERT, end, step);
        round.addReport(step, start, end);
    }

    /** Empties the window at a boundary that has no rows, unless its step already has a report. */
    void empty(long time, long step) {
        if (step != lastStep) {
            leave(held.size(), time, step);
        }
    }

    private void leave(int count, long time, long step) {
        int first = out.size();
        held.copyTo(out, 0, count);
        held.drop(count);
        Changes.stamp(out, first, Op.DELETE, time, step);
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
