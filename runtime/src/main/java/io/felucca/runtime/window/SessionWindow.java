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
    /** The window's columns, those that partition it, and the gap. See {@link LastReport} for {@code apart}. */
    public record Spec(List<Type> types, List<Integer> keys, long gap, boolean apart) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new SessionWindow(this);
        }
    }

    private final Spec spec;
    private final Partitions sessions;
    private final Recency open = new Recency();
    private final LastReport reports;

    private SessionWindow(Spec spec) {
        this.spec = spec;
        sessions = new Partitions(spec.types(), spec.keys());
        reports = new LastReport(spec.types(), spec.apart());
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        reports.beginRound();
        if (round.lag() >= spec.gap() && in.size() > 0) {
            round.rejectLate();
            return reports.changes();
        }
        int[] ids = sessions.assign(in);
        for (int row = 0; row < in.size(); row++) {
            long time = in.times()[row];
            reportThrough(round, time);
            sessions.add(ids[row], in, row, time);
            open.touch(ids[row], time);
        }
        reportThrough(round, round.clock());
        sessions.endRound(partition -> sessions.count(partition) == 0);
        return reports.changes();
    }

    private void reportThrough(Round round, long time) {
        for (long end = nextDue(); end <= time; end = nextDue()) {
            int partition = open.oldest();
            open.remove(partition);
            long start = sessions.time(sessions.first(partition));
            reports.take(round, round.stepAt(end), start, end, sessions, partition, NEVER);
        }
    }

    @Override
    public long nextDue() {
        return open.isEmpty() ? NEVER : open.time(open.oldest()) + spec.gap();
    }

    @Override
    public long horizon(long from, int budget) {
        return spec.apart() ? Math.min(nextDue(), from + spec.gap()) : NEVER;
    }

    @Override
    public long lastReport() {
        return open.isEmpty() ? Batch.NO_TIME : open.time(open.newest()) + spec.gap();
    }

    @Override
    public long stateBytes() {
        return sessions.bytes() + open.bytes() + reports.bytes();
    }

    @Override
    public List<Batch> save() {
        return List.of(sessions.save(open.toArray()), reports.save());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch rows = state.get(0);
        int[] ids = sessions.restore(rows);
        for (int row = 0; row < rows.size(); row++) {
            open.touch(ids[row], rows.times()[row]);
        }
        reports.restore(state.get(1));
    }
}
