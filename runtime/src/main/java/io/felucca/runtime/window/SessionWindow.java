package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import java.util.List;

/**
 * Reports a partition's rows once it has been silent for a gap. A row that comes exactly a gap later starts a new session.
 *
 * <pre>
 * gap 10:   in  a@0  b@9             c@19
 *           out           +a@19 +b@19      -a@29 -b@29 +c@29
 * </pre>
 */
public final class SessionWindow implements Operator {
    /** The input's columns, those that partition it, and the gap. See {@link ReportSteps} for {@code apart}. */
    public record Spec(List<Type> types, List<Integer> keys, long gap, boolean apart, Gathering.Spec gathering)
            implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new SessionWindow(this, bindings);
        }
    }

    private final Spec spec;
    private final OpenWindows sessions;
    private final Recency open;
    private final Batch nothing;

    private SessionWindow(Spec spec, Bindings bindings) {
        this.spec = spec;
        sessions =
                new OpenWindows(new PartitionKeys(spec.types(), spec.keys()), spec.gathering(), spec.apart(), bindings);
        open = sessions.partitions();
        nothing = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        if (round.lag() >= spec.gap() && in.size() > 0) {
            round.rejectLate();
            in = nothing;
        }
        sessions.beginRound(round, in);
        long[] times = in.times();
        for (int row = 0; row < in.size(); row++) {
            reportThrough(round, times[row]);
            sessions.add(row, times[row]);
        }
        reportThrough(round, round.clock());
        return sessions.endRound();
    }

    private void reportThrough(Round round, long time) {
        for (long end = nextDue(); end <= time; end = nextDue()) {
            sessions.report(round, open.oldest(), end, round.stepAt(end));
        }
    }

    @Override
    public long nextDue() {
        return open.isEmpty() ? NEVER : open.lastTime(open.oldest()) + spec.gap();
    }

    @Override
    public long horizon(long from, int budget) {
        return spec.apart() ? Math.min(nextDue(), from + spec.gap()) : NEVER;
    }

    @Override
    public long lastReport() {
        return open.isEmpty() ? Batch.NO_TIME : open.lastTime(open.newest()) + spec.gap();
    }

    @Override
    public long stateBytes() {
        return sessions.bytes();
    }

    @Override
    public List<Batch> save() {
        return sessions.save();
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        sessions.restore(state);
    }
}
