package io.felucca.runtime.set;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import java.util.List;

/**
 * Passes on the changes of all its inputs, step by step. It keeps nothing.
 *
 * <pre>
 * in  +a      -a
 *         +a  +b
 * out +a  +a  -a +b
 * </pre>
 */
public final class UnionAll implements Operator {
    /** The columns of every input. */
    public record Spec(List<Type> types) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new UnionAll(this);
        }
    }

    private final Batch out;

    private UnionAll(Spec spec) {
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        out.clear();
        for (StepOrder runs = new StepOrder(inputs); runs.next(); ) {
            Batch in = inputs[runs.input];
            if (out.size() == 0 && runs.isLast()) {
                return in;
            }
            int at = out.size();
            int count = runs.to - runs.from;
            out.addTimedRows(in, runs.from, count);
            System.arraycopy(in.ops(), runs.from, out.ops(), at, count);
            System.arraycopy(in.steps(), runs.from, out.steps(), at, count);
        }
        return out;
    }
}
