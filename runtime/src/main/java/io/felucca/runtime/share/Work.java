package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Footprint;
import java.util.List;

/**
 * What a shared operator emitted and said in one round, kept for the queries that have yet to get there. Nobody writes to
 * it once it is made.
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

    final Anchors changeAnchors;
    final List<Said> remarks;
    final Anchors remarkAnchors;
    final long bytes;

    /** Copies an operator's output. The remarks are in the order of their steps. */
    Work(Progress before, Batch[] inputs, Batch output, List<Said> remarks) {
        this.changes = copy(output, 0);
        this.changeAnchors = new Anchors(before, inputs, changes.steps(), changes.times());
        this.remarks = remarks;
        this.remarkAnchors = new Anchors(
                before,
                inputs,
                remarks.stream().mapToLong(Said::step).toArray(),
                remarks.stream().mapToLong(Said::time).toArray());
        this.bytes = Footprint.of(changes) + 25L * changes.size() + 256L * (1 + remarks.size());
    }

    /** A copy of a batch's changes from a row on. */
    static Batch copy(Batch changes, int from) {
        int count = changes.size() - from;
        Batch rest = new Batch(changes.types(), count);
        rest.addTimedRows(changes, from, count);
        System.arraycopy(changes.ops(), from, rest.ops(), 0, count);
        System.arraycopy(changes.steps(), from, rest.steps(), 0, count);
        return rest;
    }
}
