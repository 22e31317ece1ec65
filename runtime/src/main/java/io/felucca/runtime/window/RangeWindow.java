package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowQueue;
import java.util.List;

/**
 * Holds each row for a fixed time.
 *
 * <pre>
 * range 10:   in   a@0   b@4          c@14
 *             out +a@0  +b@4  -a@10  -b@14 +c@14
 * </pre>
 */
public final class RangeWindow implements Operator {
    /** The window's columns and range. If nobody needs its {@code -} rows, it keeps nothing. */
    public record Spec(List<Type> types, long millis, boolean emitsDeletes, int stream) implements StoredWindow {
        @Override
        public Operator create(Bindings bindings) {
            return new RangeWindow(this, bindings);
        }
    }

    private final long range;
    private final boolean emitsDeletes;
    private final RowQueue rows;
    private final Batch leavingThenEntering;
    private final Batch out;
    private int[] order = {};

    private RangeWindow(Spec spec, Bindings bindings) {
        range = spec.millis();
        emitsDeletes = spec.emitsDeletes();
        rows = spec.queue(true, bindings);
        leavingThenEntering = new Batch(spec.types(), 0);
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        if (round.phase() != Round.Phase.RUNNING) {
            return out;
        }
        if (round.lag() >= range && in.size() > 0) {
            round.rejectLate();
            return out;
        }
        if (!emitsDeletes) {
            return in;
        }
        rows.add(in, round.lag());
        int leaving = round.clock() == Batch.NO_TIME ? 0 : rows.countBefore(round.clock() - range + 1);
        if (leaving == 0) {
            return in;
        }
        leavingThenEntering.clear();
        rows.copyTo(leavingThenEntering, 0, leaving);
        rows.drop(leaving);
        leavingThenEntering.addRows(in, 0, in.size());
        interleave(round, leaving, in);
        out.addRows(leavingThenEntering, order, leaving + in.size());
        return out;
    }

    /** Orders and stamps the round's changes, with whatever is due at a time ahead of the first row at that time. */
    private void interleave(Round round, int leaving, Batch in) {
        int entering = in.size();
        order = Ints.atLeast(order, leaving + entering);
        out.reserve(leaving + entering);
        long[] oldTimes = leavingThenEntering.times();
        long[] newTimes = in.times();
        long[] newSteps = in.steps();
        byte[] ops = out.ops();
        long[] times = out.times();
        long[] steps = out.steps();
        int left = 0;
        int entered = 0;
        for (int i = 0; i < leaving + entering; i++) {
            long due = left < leaving ? oldTimes[left] + range : NEVER;
            if (entered == entering || due <= newTimes[entered]) {
                ops[i] = Op.DELETE;
                times[i] = due;
                steps[i] = i > 0 && times[i - 1] == due ? steps[i - 1] : round.stepAt(due);
                order[i] = left++;
            } else {
                ops[i] = Op.INSERT;
                times[i] = newTimes[entered];
                steps[i] = newSteps[entered];
                order[i] = leaving + entered++;
            }
        }
    }

    @Override
    public long nextDue() {
        return rows.size() == 0 ? NEVER : rows.time(0) + range;
    }

    @Override
    public long horizon(long from, int budget) {
        return rows.size() <= budget ? NEVER : rows.time(budget) + range;
    }

    @Override
    public long stateBytes() {
        return rows.bytes();
    }

    @Override
    public List<Batch> save() {
        return List.of(rows.toBatch());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        rows.add(state.get(0), 0);
    }
}
