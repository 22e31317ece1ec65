package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import java.util.List;
import java.util.stream.Stream;

/** A join's output for one round: first pairs of row numbers, and then their columns, copied a column at a time. */
final class Pairs {
    private final Batch out;
    private int[] lefts = {};
    private int[] rights = {};
    private byte[] ops = {};
    private long[] times = {};
    private long[] steps = {};
    private int size;

    Pairs(JoinInput left, JoinInput right) {
        List<Type> types =
                Stream.concat(left.types().stream(), right.types().stream()).toList();
        this.out = new Batch(types, 0);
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

    /** Whether a row has a NULL in one of some columns. */
    static boolean hasNull(Batch rows, int[] columns, int row) {
        for (int column : columns) {
            if (rows.column(column).isNull(row)) {
                return true;
            }
        }
        return false;
    }
}
