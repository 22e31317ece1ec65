package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import java.util.List;

/** Keeps each partition's rows, which enter the window when they are reported and leave at the next report. */
public final class GatheredRows implements Gathering {
    /** The window's columns. */
    public record Spec(List<Type> types) implements Gathering.Spec {
        @Override
        public Gathering create(PartitionKeys keys, Bindings bindings) {
            return new GatheredRows(types, keys);
        }
    }

    private final PartitionKeys keys;
    private final PartitionQueues queues;
    private final LastReport reported;
    private Batch in;
    private int[] partitions = {};

    private GatheredRows(List<Type> types, PartitionKeys keys) {
        this.keys = keys;
        queues = new PartitionQueues(types);
        reported = new LastReport(types);
        in = new Batch(types, 0);
    }

    @Override
    public void beginRound(Round round, Batch input, int[] itsPartitions) {
        in = input;
        partitions = itsPartitions;
        reported.beginRound();
    }

    @Override
    public void add(int row) {
        queues.add(partitions[row], in, row, in.times()[row]);
    }

    @Override
    public void report(Round round, int partition, Round.Boundary report) {
        reported.take(report, queues, partition, Operator.NEVER);
    }

    @Override
    public Batch endRound() {
        queues.reclaim();
        return reported.changes();
    }

    @Override
    public long bytes() {
        return queues.bytes() + reported.bytes();
    }

    @Override
    public List<Batch> save(int[] open) {
        return List.of(queues.save(open), reported.save());
    }

    @Override
    public void restore(List<Batch> state) {
        queues.restore(state.get(0), keys);
        reported.restore(state.get(1));
    }
}
