package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a shared operator did in one round, kept for the queries that have yet to get there. It has an entry for each step
 * in which the operator took, emitted or rejected something. Nobody writes to it once it is made.
 */
final class Work {
    /** Something that the operator said to its round, to be said again to another. */
    interface Remark {
        void repeat(Round round, long step);
    }

    /** A remark, and the step that it was made in. */
    record Said(long step, long time, Remark remark) {}

    /** The output, with the step numbers of the query that did the work. */
    final Batch changes;

    private final List<Said> remarks;
    private final List<Long> dueTimes = new ArrayList<>();
    private final long bytes;
    private long[] times = new long[8];
    private int[] inputCounts = new int[8];
    private int[] changeEnds = new int[8];
    private int[] remarkEnds = new int[8];
    private int entries;

    /** Copies an operator's output. The remarks are in the order of their steps. */
    Work(Batch[] inputs, Batch output, List<Said> remarks) {
        this.changes = InputSteps.rest(output, 0);
        this.remarks = remarks;
        InputSteps taken = new InputSteps(inputs);
        int row = 0;
        int remark = 0;
        while (taken.hasNext() || row < changes.size() || remark < remarks.size()) {
            long step = Math.min(taken.step(), row < changes.size() ? changes.steps()[row] : Long.MAX_VALUE);
            step = remark < remarks.size() ? Math.min(step, remarks.get(remark).step()) : step;
            makeRoom();
            for (; remark < remarks.size() && remarks.get(remark).step() == step; remark++) {
                times[entries] = remarks.get(remark).time();
            }
            for (; row < changes.size() && changes.steps()[row] == step; row++) {
                times[entries] = changes.times()[row];
            }
            if (taken.step() == step) {
                times[entries] = taken.time();
                inputCounts[entries] = taken.pass();
            } else {
                dueTimes.add(times[entries]);
            }
            changeEnds[entries] = row;
            remarkEnds[entries++] = remark;
        }
        bytes = Footprint.of(changes) + 17L * changes.size() + 20L * times.length + 256L * (1 + remarks.size());
    }

    private void makeRoom() {
        if (entries == times.length) {
            times = Arrays.copyOf(times, 4 * entries);
            inputCounts = Arrays.copyOf(inputCounts, 4 * entries);
            changeEnds = Arrays.copyOf(changeEnds, 4 * entries);
            remarkEnds = Arrays.copyOf(remarkEnds, 4 * entries);
        }
    }

    int entries() {
        return entries;
    }

    long bytes() {
        return bytes;
    }

    /** The times of the entries with no input. */
    List<Long> dueTimes() {
        return dueTimes;
    }

    long time(int entry) {
        return times[entry];
    }

    /** How many changes the operator took in a step. With none, the step is the first at its time. */
    int inputCount(int entry) {
        return inputCounts[entry];
    }

    /** The first row of an entry's changes, which is also the end of those before it. */
    int firstChange(int entry) {
        return entry == 0 ? 0 : changeEnds[entry - 1];
    }

    void repeatRemarks(int entry, Round round, long step) {
        for (int i = entry == 0 ? 0 : remarkEnds[entry - 1]; i < remarkEnds[entry]; i++) {
            remarks.get(i).remark().repeat(round, step);
        }
    }
}
