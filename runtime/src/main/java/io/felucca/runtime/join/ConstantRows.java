package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code VALUES}: rows that enter as the query starts, and never leave. */
public final class ConstantRows implements Operator {
    /** Each row has a value, in the Java class of its type, or null for each column. */
    public record Spec(List<Type> types, List<List<@Nullable Object>> rows) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new ConstantRows(this);
        }
    }

    private final Spec spec;
    private final Batch none;

    private ConstantRows(Spec spec) {
        this.spec = spec;
        none = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        if (round.phase() != Round.Phase.START) {
            return none;
        }
        Batch out = new Batch(spec.types(), spec.rows().size());
        for (List<@Nullable Object> values : spec.rows()) {
            int row = out.addChange(Op.INSERT, round.clock(), round.stepAt(round.clock()));
            for (int i = 0; i < values.size(); i++) {
                out.column(i).set(row, values.get(i));
            }
        }
        return out;
    }
}
