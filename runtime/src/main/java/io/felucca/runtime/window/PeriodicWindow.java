package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.RowQueue;
import java.util.List;

/**
 * Holds the rows of the last boundary's window, and changes only at boundaries.
 *
 * <pre>
 * range 20, slide 10:   in  a@3  b@12
 *                       out      +a@10  +b@20  -a@30  -b@40
 * </pre>
 */
public final class PeriodicWindow implements Operator {
    /** The window's columns and boundaries. */
    public record Spec(List<Type> types, Period period, int stream) implements StoredWindow {
        @Override
        public Operator create(Bindings bindings) {
            return new PeriodicWindow(this, bindings);
        }
    }

    private final Period period;

    /** The rows that are in the window, then those that wait for the next boundary. */
    private final RowQueue rows;

    private final Batch out;
    private int inWindow;

    /** Every boundary up to this time has been dealt with. */
    private long reached = Batch.NO_TIME;

    private PeriodicWindow(Spec spec, Bindings bindings) {
        period = spec.period();
        rows = spec.queue(true, bindings);
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        if (round.lag() > 0 && in.size() > 0 && period.hasPassed(round.clock() - round.lag(), round.clock())) {
            round.rejectLate();
            return out;
        }
        rows.add(in, round.lag());
        for (long boundary = nextDue(); boundary <= round.clock(); boundary = nextDue()) {
            moveTo(boundary, round);
        }
        reached = round.clock();
        return out;
    }

    private void moveTo(long boundary, Round round) {
        long step = round.stepAt(boundary);
        long start = period.startOf(boundary);
        int tooOld = rows.countBefore(start);
        int leaving = Math.min(tooOld, inWindow);
        emit(0, leaving, Op.DELETE, boundary, step);
        rows.drop(tooOld);
        int staying = inWindow - leaving;
        inWindow = rows.countBefore(boundary);
        emit(staying, inWindow - staying, Op.INSERT, boundary, step);
        if (inWindow > 0) {
            round.addReport(step, start, boundary);
        }
        reached = boundary;
    }

    private void emit(int index, int count, byte op, long time, long step) {
        int from = out.size();
        rows.copyTo(out, index, count);
        Changes.stamp(out, from, op, time, step);
    }

    @Override
    public long nextDue() {
        return rows.size() == 0 ? NEVER : period.boundaryAfter(Math.max(reached, rows.time(0)));
    }

    @Override
    public long horizon(long from, int budget) {
        // Each report may repeat every row that the window holds.
        int boundaries = Math.max(1, budget / (1 + rows.size()));
        return period.slidesAfter(Math.min(nextDue(), Math.max(from, reached)), boundaries);
    }

    @Override
    public long lastReport() {
        return rows.size() == 0 ? Batch.NO_TIME : period.lastBoundaryOf(rows.time(rows.size() - 1));
    }

    @Override
    public long stateBytes() {
        return rows.bytes();
    }

    @Override
    public List<Batch> save() {
        Batch held = new Batch(out.types(), inWindow);
        Batch waiting = new Batch(out.types(), rows.size() - inWindow);
        rows.copyTo(held, 0, inWindow);
        rows.copyTo(waiting, inWindow, rows.size() - inWindow);
        return List.of(held, waiting);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        state.forEach(part -> rows.add(part, 0));
        inWindow = state.get(0).size();
        reached = clock;
    }
}
