package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.value.Timestamps;
import java.util.List;

/**
 * Holds the rows whose times lie between two bounds, both included. None ever leaves, so none is kept.
 *
 * <pre>
 * between 10 and 20, started at 12:   history  a@11
 *                                     in              b@20  c@21
 *                                     out      +a@12  +b@20
 * </pre>
 */
public final class LandmarkWindow implements Operator {
    /**
     * The window's columns and bounds. If there is a second input, it gives the rows between the bounds that were
     * released before the query began. Without one, the query must begin before the first bound.
     */
    public record Spec(List<Type> types, long from, long to) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new LandmarkWindow(this);
        }
    }

    private final Spec spec;
    private final Ints kept = new Ints();
    private final Batch out;

    private LandmarkWindow(Spec spec) {
        this.spec = spec;
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        if (round.phase() == Round.Phase.START) {
            if (inputs.length > 1) {
                return inputs[1];
            } else if (round.clock() >= spec.from()) {
                throw new FeluccaException(
                        SqlState.UNSUPPORTED,
                        "a window since " + Timestamps.format(spec.from()) + " begins in the past, and this subquery or"
                                + " view has no history. Put the window on the stream that it reads.");
            }
        }
        Batch in = inputs[0];
        kept.clear();
        for (int row = 0; row < in.size(); row++) {
            long time = in.times()[row] - round.lag();
            if (time >= spec.from() && time <= spec.to()) {
                kept.add(row);
            }
        }
        if (kept.size() == in.size()) {
            return in;
        }
        Changes.select(out, in, kept.array(), kept.size());
        return out;
    }
}
