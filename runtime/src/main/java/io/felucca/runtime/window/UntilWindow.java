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
    /**
     * The input's columns, those that partition it, and the one that has the predicate's value. See {@link ReportSteps}
     * for {@code apart}.
     */
    public record Spec(List<Type> types, List<Integer> keys, int marker, boolean apart, Gathering.Spec gathering)
            implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new UntilWindow(this, bindings);
        }
    }

    private final int marker;
    private final OpenWindows windows;

    private UntilWindow(Spec spec, Bindings bindings) {
        marker = spec.marker();
        windows =
                new OpenWindows(new PartitionKeys(spec.types(), spec.keys()), spec.gathering(), spec.apart(), bindings);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        windows.beginRound(round, in);
        long[] satisfied = in.column(marker).longs();
        long[] times = in.times();
        for (int row = 0; row < in.size(); row++) {
            int partition = windows.add(row, times[row]);
            if (satisfied[row] != 0) {
                windows.report(round, partition, times[row], in.steps()[row]);
            }
        }
        while (round.phase() == Round.Phase.END && !windows.partitions().isEmpty()) {
            windows.report(round, windows.partitions().oldest(), round.clock(), round.extraStep(0));
        }
        return windows.endRound();
    }

    @Override
    public long stateBytes() {
        return windows.bytes();
    }

    @Override
    public List<Batch> save() {
        return windows.save();
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        windows.restore(state);
    }
}
