package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.value.Texts;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A join's output for one round: first pairs of row numbers, and then their columns, copied a column at a time. */
final class Pairs {
    private final @Nullable PairCondition condition;
    private final Batch out;
    private int[] lefts = {};
    private int[] rights = {};
    private byte[] ops = {};
    private long[] times = {};
    private long[] steps = {};
    private int size;

    Pairs(JoinInput left, JoinInput right, @Nullable Code<PairCondition> condition, Bindings bindings) {
        this.condition = condition == null ? null : condition.instantiate(bindings);
        List<Type> types =
                Stream.concat(left.types().stream(), right.types().stream()).toList();
        this.out = new Batch(types, 0);
    }

    /** Whether two rows with equal keys match. A pair on which the condition fails does not. */
    boolean match(Round round, byte op, long step, Batch left, int leftRow, Batch right, int rightRow) {
        if (condition == null) {
            return true;
        }
        try {
            return condition.test(left, leftRow, right, rightRow);
        } catch (RuntimeException e) {
            round.reject(op, step, Texts.row(left, leftRow) + " with " + Texts.row(right, rightRow), e);
            return false;
        }
    }

    void add(Round round, byte op, long time, long step, int leftRow, int rightRow) {
        if (size == ops.length) {
            grow(round);
        }
        lefts[size] = leftRow;
        rights[size] = rightRow;
        ops[size] = op;
        times[size] = time;
        steps[size++] = step;
    }

    private void grow(Round round) {
        round.checkSpace(size * (25L + 8L * out.width()));
        out.reserve(size + 1);
        ops = out.ops();
        times = out.times();
        steps = out.steps();
        lefts = Ints.atLeast(lefts, ops.length);
        rights = Ints.atLeast(rights, ops.length);
    }

    /** The changes for the pairs added since the last call. */
    Batch finish(Batch left, Batch right) {
        out.clear();
        for (int i = 0; i < left.width(); i++) {
            out.column(i).gather(0, left.column(i), lefts, size);
        }
        for (int i = 0; i < right.width(); i++) {
            out.column(left.width() + i).gather(0, right.column(i), rights, size);
        }
        out.setSize(size);
        size = 0;
        return out;
    }

    /** Whether a row's key has a NULL, and so equals no other. */
    static boolean hasNullKey(Batch rows, int[] keyColumns, int row) {
        for (int column : keyColumns) {
            if (rows.column(column).isNull(row)) {
                return true;
            }
        }
        return false;
    }
}
