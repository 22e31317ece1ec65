package io.felucca.runtime.calc;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Adaptive;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.value.Texts;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projects each change. A column that passes through is not copied unless rows are dropped.
 *
 * <pre>
 * v * 2 where v > 1:   in  +1  +5   -1  -5
 *                      out     +10      -10
 * </pre>
 */
public final class Calc implements Operator, Adaptive {
    /**
     * A filter and projection.
     *
     * @param sources for each output column, the input column that it is; or {@link #computed} of an expression's number
     * @param code the filter and the expressions, unless there are neither
     * @param ofStreamRows whether each row that enters stems from its step's stream row alone
     */
    public record Spec(
            List<Type> types,
            List<Integer> sources,
            @Nullable Code<Calculation> code,
            boolean ofStreamRows) implements OperatorSpec {
        public static int computed(int expression) {
            return ~expression;
        }

        public Spec withCode(Code<Calculation> other) {
            return new Spec(types, sources, other, ofStreamRows);
        }

        @Override
        public Calc create(Bindings bindings) {
            return new Calc(this, bindings);
        }
    }

    private final int[] sources;
    private final boolean ofStreamRows;
    private final @Nullable Calculation calculation;
    private final Batch computed;

    /** The columns that pass through, and the stamps, when rows are dropped. */
    private final Batch kept;

    private int[] selected = {};

    private Calc(Spec spec, Bindings bindings) {
        sources = Ints.toArray(spec.sources());
        ofStreamRows = spec.ofStreamRows();
        calculation = spec.code() == null ? null : spec.code().instantiate(bindings);
        computed = new Batch(typesWhere(spec, true), 0);
        kept = new Batch(typesWhere(spec, false), 0);
    }

    private List<Type> typesWhere(Spec spec, boolean isComputed) {
        return IntStream.range(0, sources.length)
                .filter(column -> (sources[column] < 0) == isComputed)
                .mapToObj(spec.types()::get)
                .toList();
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        return apply(round, inputs[0]);
    }

    /** As {@link #process}, for operators that hold a calculation inside them. */
    public Batch apply(Round round, Batch in) {
        int count = in.size();
        if (calculation != null && count > 0) {
            selected = Ints.atLeast(selected, count);
            computed.clear();
            computed.reserve(count);
            count = calculation.apply(in, computed, selected, (row, cause) -> reject(round, in, row, cause));
            computed.setSize(count);
        }
        boolean dropped = count < in.size();
        if (dropped) {
            kept.clear();
            kept.reserve(count);
            kept.setSize(count);
            Changes.selectStamps(kept, in, selected, count);
        }
        Column[] columns = new Column[sources.length];
        for (int i = 0, nextKept = 0; i < columns.length; i++) {
            if (sources[i] < 0) {
                columns[i] = computed.column(~sources[i]);
            } else if (dropped) {
                columns[i] = kept.column(nextKept++);
                columns[i].gather(0, in.column(sources[i]), selected, count);
            } else {
                columns[i] = in.column(sources[i]);
            }
        }
        Batch stamps = dropped ? kept : in;
        return new Batch(columns, count, stamps.ops(), stamps.times(), stamps.steps());
    }

    @Override
    public @Nullable Adaptation adaptation() {
        return Adaptive.of(calculation);
    }

    private void reject(Round round, Batch in, int row, RuntimeException cause) {
        if (ofStreamRows) {
            round.rejectStreamRow(in.ops()[row], in.steps()[row], cause);
        } else {
            round.reject(in.ops()[row], in.steps()[row], Texts.row(in, row), cause);
        }
    }

    /** The input row that an output row of the last call came from. There must be a filter or an expression. */
    int inputRow(int outputRow) {
        return selected[outputRow];
    }
}
