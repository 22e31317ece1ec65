package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Round;
import java.util.ArrayList;
import java.util.List;

/** The windows, at most one to a partition, that have rows and wait for their end. */
final class OpenWindows {
    private final PartitionKeys keys;
    private final Gathering gathering;
    private final ReportSteps steps;
    private final Recency open = new Recency();
    private int[] partitions = {};

    OpenWindows(PartitionKeys keys, Gathering.Spec gathering, boolean apart, Bindings bindings) {
        this.keys = keys;
        this.gathering = gathering.create(keys, bindings);
        this.steps = new ReportSteps(apart);
    }

    void beginRound(Round round, Batch in) {
        partitions = keys.assign(in);
        steps.beginRound();
        gathering.beginRound(round, in, partitions);
    }

    /** Adds the next row of the round's input, and returns its partition. */
    int add(int row, long time) {
        gathering.add(row);
        open.touch(partitions[row], time);
        return partitions[row];
    }

    /** Ends a partition's window, which started at its first row. */
    void report(Round round, int partition, long time, long step) {
        gathering.report(round, partition, steps.next(round, step, open.firstTime(partition), time));
        open.remove(partition);
    }

    /** The round's changes. */
    Batch endRound() {
        keys.sweep(partition -> !open.contains(partition));
        return gathering.endRound();
    }

    /** The partitions that have a window. */
    Recency partitions() {
        return open;
    }

    long bytes() {
        return keys.bytes() + gathering.bytes() + open.bytes();
    }

    List<Batch> save() {
        int[] all = open.toArray();
        List<Batch> state = new ArrayList<>(List.of(keys.describe(all, open::firstTime, open::lastTime)));
        state.addAll(gathering.save(all));
        return state;
    }

    void restore(List<Batch> state) {
        Batch described = state.get(0);
        int[] ids = keys.assignByLeadingColumns(described);
        for (int row = 0; row < described.size(); row++) {
            open.touch(ids[row], keys.value(described, row, 0));
            open.touch(ids[row], keys.value(described, row, 1));
        }
        gathering.restore(state.subList(1, state.size()));
    }
}
