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
import java.util.Arrays;
import java.util.List;

/**
 * Reports the changes of one kind as {@code +}: ISTREAM and DSTREAM.
 *
 * <pre>
 * deletes:   in  +a  -a +b  -b
 *            out     +a     +b
 * </pre>
 */
public final class PickChanges implements Operator {
    /** The columns, and the {@link Op} to keep. */
    public record Spec(List<Type> types, byte op) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new PickChanges(this);
        }
    }

    private final byte op;
    private final Batch out;
    private int[] picked = {};

    private PickChanges(Spec spec) {
        op = spec.op();
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        picked = Ints.atLeast(picked, in.size());
        byte[] ops = in.ops();
        int count = 0;
        for (int row = 0; row < in.size(); row++) {
            picked[count] = row;
            count += ops[row] == op ? 1 : 0;
        }
        Changes.select(out, in, picked, count);
        Arrays.fill(out.ops(), 0, count, Op.INSERT);
        return out;
    }
}
