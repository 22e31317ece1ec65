package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import java.util.List;

/**
 * Reports a partition's rows at each row that satisfies a predicate, that row included, and what is left when the input
 * ends.
 *
 * <pre>
 * until a capital:   in  a@1  B@2         c@3  end
 *                    out      +a@2 +B@2        -a@3 -B@3 +c@3
 * </pre>
 */
public final class UntilWindow implements Operator {
    /** The window's columns, those that partition it, and the one that has the predicate's value. See {@link LastReport} for {@code apart}. */
    public record Spec(List<Type> types, List<Integer> keys, int marker, boolean apart) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new UntilWindow(this);
        }
    }

    private final int marker;
    private final Partitions partitions;
    private final Recency open = new Recency();
    private final LastReport reports;

    private UntilWindow(Spec spec) {
        marker = spec.marker();
        partitions = new Partitions(spec.types(), spec.keys());
        reports = new LastReport(spec.types(), spec.apart());
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        reports.beginRound();
        int[] ids = partitions.assign(in);
        long[] satisfied = in.column(marker).longs();
        for (int row = 0; row < in.size(); row++) {
            long time = in.times()[row];
            partitions.add(ids[row], in, row, time);
            open.touch(ids[row], time);
            if (satisfied[row] != 0) {
                report(round, ids[row], time, in.steps()[row]);
            }
        }
        while (round.phase() == Round.Phase.END && !open.isEmpty()) {
            report(round, open.oldest(), round.clock(), round.extraStep(0));
        }
        partitions.endRound(partition -> partitions.count(partition) == 0);
        return reports.changes();
    }

    private void report(Round round, int partition, long time, long step) {
        open.remove(partition);
        reports.take(round, step, partitions.time(partitions.first(partition)), time, partitions, partition, NEVER);
    }

    @Override
    public long stateBytes() {
        return partitions.bytes() + open.bytes() + reports.bytes();
    }

    @Override
    public List<Batch> save() {
        return List.of(partitions.save(open.toArray()), reports.save());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch rows = state.get(0);
        int[] ids = partitions.restore(rows);
        for (int row = 0; row < rows.size(); row++) {
            open.touch(ids[row], rows.times()[row]);
        }
        reports.restore(state.get(1));
    }
}
