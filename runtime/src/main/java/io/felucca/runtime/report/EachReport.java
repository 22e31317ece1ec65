package io.felucca.runtime.report;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import java.util.List;

/**
 * Runs a new instance of an operator on each periodic report, so that nothing is kept between reports. Given one step
 * of inserts, that operator must give only inserts.
 *
 * <pre>
 * the greatest:   in  +3@10 +5@10   +1@20
 *                 out +5@10         +1@20
 * </pre>
 */
public final class EachReport implements Operator {
    /** The columns of the input and of the output, and the operator. */
    public record Spec(List<Type> inputTypes, List<Type> types, OperatorSpec inner) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new EachReport(this, bindings);
        }
    }

    private final OperatorSpec inner;
    private final Bindings bindings;
    private final Batch report;
    private final Batch out;

    /** Made ahead of its report, so that a bad parameter fails the query at its start. */
    private Operator next;

    private EachReport(Spec spec, Bindings bindings) {
        this.inner = spec.inner();
        this.bindings = bindings;
        report = new Batch(spec.inputTypes(), 0);
        out = new Batch(spec.types(), 0);
        next = inner.create(bindings);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        for (int from = 0, to; from < in.size(); from = to) {
            long time = in.times()[from];
            long step = in.steps()[from];
            to = Changes.endOfStep(in.steps(), from, in.size(), step);
            report.addRows(in, from, to - from);
            Changes.stamp(report, 0, Op.INSERT, time, step);
            Batch rows = next.process(round, new Batch[] {report});
            round.checkSpace(next.stateBytes());
            int first = out.size();
            out.addRows(rows, 0, rows.size());
            Changes.stamp(out, first, Op.INSERT, time, step);
            report.clear();
            next = inner.create(bindings);
        }
        return out;
    }
}
