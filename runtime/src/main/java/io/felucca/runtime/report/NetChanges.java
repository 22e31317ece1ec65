package io.felucca.runtime.report;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowHash;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cancels each step's equal {@code -} and {@code +}, and puts its deletes first. Given a key, it also joins a {@code -}
 * and a {@code +} with the same key into a {@code u}.
 *
 * <pre>
 * in                 +(b, 1) -(a, 1) +(a, 1) -(b, 0)
 * out                -(b, 0) +(b, 1)
 * out, with a key    u(b, 1)
 * </pre>
 */
public final class NetChanges implements Operator {
    /** The columns, and the key if changes are to be reported as updates. */
    public record Spec(List<Type> types, @Nullable List<Integer> keys) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new NetChanges(this);
        }
    }

    private static final byte CANCELLED = -1;
    private static final int END = -1;
    private static final int MOST_TO_SEARCH = 8;

    private final int[] allColumns;
    private final int[] pairedBy;
    private final Batch out;

    /** Each change's op once it has been paired. */
    private byte[] ops = {};

    private int[] order = {};
    private int[] chainFirsts = {};
    private int[] chainNexts = {};

    private NetChanges(Spec spec) {
        allColumns = RowHash.allOf(spec.types().size());
        pairedBy = spec.keys() == null ? allColumns : Ints.toArray(spec.keys());
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        int size = in.size();
        order = Ints.atLeast(order, size);
        chainNexts = Ints.atLeast(chainNexts, size);
        ops = ops.length >= size ? ops : new byte[order.length];
        System.arraycopy(in.ops(), 0, ops, 0, size);
        long[] steps = in.steps();
        int count = 0;
        for (int from = 0, to; from < size; from = to) {
            to = Changes.endOfStep(steps, from + 1, size, steps[from]);
            if (to == from + 1) {
                order[count++] = from;
            } else {
                pair(in, from, to);
                count = keep(from, to, count);
            }
        }
        Changes.select(out, in, order, count);
        byte[] outOps = out.ops();
        for (int i = 0; i < count; i++) {
            outOps[i] = ops[order[i]];
        }
        return out;
    }

    /** Chains the step's deletes by hash, and finds each insert's partner. A small step is one chain. */
    private void pair(Batch in, int from, int to) {
        int bits = to - from <= MOST_TO_SEARCH ? 0 : 32 - Integer.numberOfLeadingZeros(to - from);
        chainFirsts = Ints.atLeast(chainFirsts, 1 << bits);
        Arrays.fill(chainFirsts, 0, 1 << bits, END);
        for (int row = to - 1; row >= from; row--) {
            if (ops[row] == Op.DELETE) {
                int chain = chainOf(in, row, bits);
                chainNexts[row] = chainFirsts[chain];
                chainFirsts[chain] = row;
            }
        }
        for (int row = from; row < to; row++) {
            int partner = ops[row] == Op.INSERT ? takePartner(in, row, chainOf(in, row, bits)) : END;
            if (partner != END) {
                boolean unchanged = pairedBy == allColumns || RowHash.same(in, row, in, partner, allColumns);
                ops[partner] = CANCELLED;
                ops[row] = unchanged ? CANCELLED : Op.UPDATE;
            }
        }
    }

    private int chainOf(Batch in, int row, int bits) {
        return bits == 0 ? 0 : RowHash.of(in, pairedBy, row) >>> (32 - bits);
    }

    private int takePartner(Batch in, int row, int chain) {
        for (int before = END, found = chainFirsts[chain]; found != END; before = found, found = chainNexts[found]) {
            if (RowHash.same(in, row, in, found, pairedBy)) {
                if (before == END) {
                    chainFirsts[chain] = chainNexts[found];
                } else {
                    chainNexts[before] = chainNexts[found];
                }
                return found;
            }
        }
        return END;
    }

    private int keep(int from, int to, int kept) {
        int count = kept;
        for (int row = from; row < to; row++) {
            if (ops[row] == Op.DELETE) {
                order[count++] = row;
            }
        }
        for (int row = from; row < to; row++) {
            if (ops[row] != Op.DELETE && ops[row] != CANCELLED) {
                order[count++] = row;
            }
        }
        return count;
    }
}
