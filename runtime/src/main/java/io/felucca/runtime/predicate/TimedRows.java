package io.felucca.runtime.predicate;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.DueQueue;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * What the operators over a {@link ClockCondition} share: they hold rows with their later changes of value, and emit
 * each change at its time. In a step, rows are taken out first, then values change, and then rows are put in, so no row
 * enters only to leave again.
 */
abstract class TimedRows implements Operator {
    final Timetable timetable;
    final RowBag rows;
    final Batch out;

    /** Whether every row is passed on with its value as one more column, rather than only those that are TRUE. */
    private final boolean marks;

    private final boolean drains;
    private final int width;
    private final DueQueue dues = new DueQueue();

    // For each slot: its present value, its changes, and the order in which it came.
    private byte[] values = {};
    private long[][] changes = {};
    private long[] arrivals = {};

    private long arrived;
    private long changeBytes;
    private boolean hasClock;

    /** Changes that were due before the clock's first time happen then. */
    private long earliest = Batch.NO_TIME;

    /** With {@code drains}, values go on changing while the last periodic reports are made. */
    TimedRows(List<Type> types, Timetable timetable, RowBag rows, boolean marks, boolean drains) {
        this.timetable = timetable;
        this.rows = rows;
        this.marks = marks;
        this.drains = drains;
        this.width = types.size();
        this.out = new Batch(
                marks ? Stream.concat(types.stream(), Stream.of(Type.BOOLEAN)).toList() : types, 0);
    }

    /** Takes out whatever an input row ends. */
    abstract void takeOut(Batch in, int row);

    /** Puts an input row in, if it is one that enters. */
    abstract void putIn(Batch in, int row);

    /** Says that a held row's value will not change again. */
    abstract void settled(int slot, byte value);

    /** Applies a round's input, whose timetable has been read, and whatever falls due in it. */
    final Batch apply(Round round, Batch in) {
        out.clear();
        if (!hasClock && round.clock() != Batch.NO_TIME) {
            hasClock = true;
            earliest = round.rowCount() > 0 ? round.rowTime(0) : round.clock();
        }
        long limit = round.phase() == Round.Phase.RUNNING || drains ? round.clock() : Batch.NO_TIME;
        long[] steps = in.steps();
        for (int from = 0, to; from < in.size(); from = to) {
            to = Changes.endOfStep(steps, from, in.size(), steps[from]);
            long time = Math.min(limit, in.times()[from]);
            changeValues(round, time, steps[from] - 1);
            for (int row = from; row < to; row++) {
                if (!timetable.hasFailed(row)) {
                    takeOut(in, row);
                }
            }
            changeValues(round, time, steps[from]);
            for (int row = from; row < to; row++) {
                if (!timetable.hasFailed(row)) {
                    putIn(in, row);
                }
            }
        }
        changeValues(round, limit, Long.MAX_VALUE);
        rows.reclaim();
        return out;
    }

    private void changeValues(Round round, long throughTime, long throughStep) {
        for (long time = nextDue(); time <= throughTime; time = nextDue()) {
            long step = round.stepAt(time);
            if (step > throughStep) {
                return;
            }
            change(dues.first(), time, step);
        }
    }

    private void change(int slot, long time, long step) {
        byte value = values[slot];
        long next = NEVER;
        for (long change : changes[slot]) {
            if (Timetable.timeOf(change) > time) {
                next = Timetable.timeOf(change);
                break;
            }
            value = Timetable.valueOf(change);
        }
        if (value != values[slot]) {
            emit(Op.DELETE, rows.rows(), slot, values[slot], time, step);
            emit(Op.INSERT, rows.rows(), slot, value, time, step);
            values[slot] = value;
        }
        if (next == NEVER) {
            forgetChanges(slot);
            settled(slot, value);
        } else {
            dues.put(slot, next, arrivals[slot]);
        }
    }

    /** Notes the value and the later changes of a row that has just been added to {@link #rows}. */
    final void hold(int slot, byte value, long[] later) {
        if (slot >= values.length) {
            values = Arrays.copyOf(values, slot + slot / 2 + 4);
            changes = Arrays.copyOf(changes, values.length);
            arrivals = Arrays.copyOf(arrivals, values.length);
        }
        values[slot] = value;
        arrivals[slot] = arrived++;
        if (later.length > 0) {
            changes[slot] = later;
            changeBytes += bytesOf(later);
            dues.put(slot, Timetable.timeOf(later[0]), arrivals[slot]);
        }
    }

    /** Reports that a row which has just been removed from {@link #rows} has left. */
    final void release(int slot, long time, long step) {
        emit(Op.DELETE, rows.rows(), slot, values[slot], time, step);
        forgetChanges(slot);
    }

    private void forgetChanges(int slot) {
        if (dues.contains(slot)) {
            dues.remove(slot);
            changeBytes -= bytesOf(changes[slot]);
            changes[slot] = Timetable.NO_CHANGES;
        }
    }

    final boolean hasClock() {
        return hasClock;
    }

    private static long bytesOf(long[] changes) {
        return 16 + 8L * changes.length;
    }

    final void emit(byte op, Batch from, int row, byte value, long time, long step) {
        if (!marks && value != Timetable.TRUE) {
            return;
        }
        int at = out.addChange(op, time, step);
        for (int column = 0; column < width; column++) {
            out.column(column).copy(at, from.column(column), row);
        }
        if (marks) {
            out.column(width).set(at, value == Timetable.UNKNOWN ? null : value == Timetable.TRUE);
        }
    }

    @Override
    public final long nextDue() {
        return Math.max(earliest, dues.firstDue());
    }

    @Override
    public long stateBytes() {
        return rows.bytes() + dues.bytes() + changeBytes + 13L * values.length;
    }

    /** The held rows, in the order in which they came. Their timetables are worked out again. */
    @Override
    public final List<Batch> save() {
        Ints slots = new Ints();
        rows.collect(slots);
        int[] ordered = Arrays.stream(slots.array(), 0, slots.size())
                .boxed()
                .sorted(Comparator.comparingLong(slot -> arrivals[slot]))
                .mapToInt(Integer::intValue)
                .toArray();
        Batch held = new Batch(rows.rows().types(), ordered.length);
        held.addRows(rows.rows(), ordered, ordered.length);
        return List.of(held);
    }

    /** Holds the rows that {@link #save} gave, which {@code add} puts in {@link #rows} by their numbers. */
    final void restore(Batch held, IntUnaryOperator add, long clock) {
        hasClock = clock != Batch.NO_TIME;
        timetable.read(held, (row, cause) -> {
            throw cause;
        });
        for (int row = 0; row < held.size(); row++) {
            hold(add.applyAsInt(row), timetable.valueAt(row, clock), timetable.changesAfter(row, clock));
        }
    }
}
