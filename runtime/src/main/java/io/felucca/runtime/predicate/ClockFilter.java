package io.felucca.runtime.predicate;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.RowBag;
import io.felucca.value.Texts;
import java.util.List;

/**
 * Passes each row on for as long as a condition with {@code NOW()} is TRUE, or marks it with the condition's value. It
 * holds only the rows whose value is still to change.
 *
 * <pre>
 * NOW() &lt; v:   in   +9@1  +4@2  +0@3        -9@6
 *              out  +9@1  +4@2        -4@4  -9@6
 * </pre>
 */
public final class ClockFilter extends TimedRows {
    /** What the input is made of. */
    public enum Input {
        /** Streams that stand still once they have ended. */
        SLIDING,
        /** Periodic windows, for whose last reports the clock goes on. */
        PERIODIC,
        /** Tables alone. A lookup applies their changes ahead of a round's rows, so these must open their rounds. */
        TABLES
    }

    /** With {@code marks}, the output has every row, and the condition's value as one more column. */
    public record Spec(List<Type> types, ClockCondition condition, boolean marks, Input input) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new ClockFilter(this, bindings);
        }
    }

    private final Input input;

    private ClockFilter(Spec spec, Bindings bindings) {
        super(
                spec.types(),
                new Timetable(spec.condition(), bindings),
                new RowBag(spec.types(), false),
                spec.marks(),
                spec.input() != Input.SLIDING);
        input = spec.input();
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        timetable.read(in, (row, cause) -> round.reject(in.ops()[row], in.steps()[row], Texts.row(in, row), cause));
        return apply(round, in);
    }

    @Override
    void takeOut(Batch in, int row) {
        if (in.ops()[row] != Op.DELETE) {
            return;
        }
        int slot = rows.remove(0, in, row);
        if (slot == RowBag.NONE) {
            emit(Op.DELETE, in, row, timetable.lastValue(row), in.times()[row], in.steps()[row]);
        } else {
            release(slot, in.times()[row], in.steps()[row]);
        }
    }

    @Override
    void putIn(Batch in, int row) {
        if (in.ops()[row] != Op.INSERT) {
            return;
        }
        long time = in.times()[row];
        byte value = timetable.valueAt(row, time);
        long[] later = timetable.changesAfter(row, time);
        emit(Op.INSERT, in, row, value, time, in.steps()[row]);
        if (later.length > 0) {
            hold(rows.add(0, in, row), value, later);
        }
    }

    /** Equal rows settle together and oldest first, which is also the one that a bag removes. */
    @Override
    void settled(int slot, byte value) {
        rows.remove(0, rows.rows(), slot);
    }

    @Override
    public long horizon(long from, int budget) {
        long due = nextDue();
        if (input != Input.TABLES || due == NEVER) {
            return NEVER;
        }
        return due > from ? due - 1 : hasClock() ? due : from;
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch held = state.get(0);
        restore(held, row -> rows.add(0, held, row), clock);
    }
}
