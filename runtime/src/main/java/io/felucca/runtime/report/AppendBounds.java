package io.felucca.runtime.report;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.RowQueue;
import java.util.Arrays;
import java.util.List;

/**
 * Adds its report's start and end to each row of whole reports. If the rows feed operators that expect a window's
 * contents, each report also leaves as the next one comes.
 *
 * <pre>
 * in          +a@10          +b@20
 * out         +(a, 0, 10)    +(b, 10, 20)
 * replacing   +(a, 0, 10)    -(a, 0, 10) +(b, 10, 20)
 * </pre>
 */
public final class AppendBounds implements Operator {
    /** The output's columns, of which the last two are the bounds. */
    public record Spec(List<Type> types, boolean replacing) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new AppendBounds(this);
        }
    }

    private final boolean replacing;
    private final RowQueue held;
    private final Batch entering;
    private final Batch out;

    private AppendBounds(Spec spec) {
        replacing = spec.replacing();
        held = new RowQueue(spec.types(), false);
        entering = new Batch(spec.types(), 0);
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        int from = 0;
        for (Round.Boundary report : round.reports()) {
            int first = out.size();
            held.copyTo(out, 0, held.size());
            held.drop(held.size());
            Changes.stamp(out, first, Op.DELETE, report.end(), report.step());

            int to = Changes.endOfStep(in.steps(), from, in.size(), report.step());
            fill(in, from, to - from, report);
            from = to;
            first = out.size();
            out.addRows(entering, 0, entering.size());
            Changes.stamp(out, first, Op.INSERT, report.end(), report.step());
            if (replacing) {
                held.add(entering, 0);
            }
        }
        return out;
    }

    private void fill(Batch in, int from, int count, Round.Boundary report) {
        entering.clear();
        entering.reserve(count);
        entering.setSize(count);
        for (int column = 0; column < in.width(); column++) {
            entering.column(column).copy(0, in.column(column), from, count);
        }
        Arrays.fill(entering.column(in.width()).longs(), 0, count, report.start());
        Arrays.fill(entering.column(in.width() + 1).longs(), 0, count, report.end());
    }

    @Override
    public long stateBytes() {
        return held.bytes();
    }

    @Override
    public List<Batch> save() {
        return List.of(held.toBatch());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        held.add(state.get(0), 0);
    }
}
