package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import java.util.ArrayDeque;
import java.util.Arrays;

/**
 * The work that has been done for one query, and that it has yet to take. Queries number their steps differently, so an
 * entry is matched to a step by its place among the steps that have input, or else by its time.
 */
final class Backlog {
    private final ArrayDeque<Work> works = new ArrayDeque<>();

    /** The first work's next entry. */
    private int entry;

    private long bytes;

    /** The times of the entries that need no input. */
    private final ArrayDeque<Long> dueTimes = new ArrayDeque<>();

    void add(Work work) {
        works.add(work);
        bytes += work.bytes();
        dueTimes.addAll(work.dueTimes());
    }

    boolean isEmpty() {
        return works.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    /** The time of the next entry that needs no input, or {@link Operator#NEVER}. */
    long firstDue() {
        return dueTimes.isEmpty() ? Operator.NEVER : dueTimes.getFirst();
    }

    /** The time of the last such entry, or {@link Batch#NO_TIME}. */
    long lastDue() {
        return dueTimes.isEmpty() ? Batch.NO_TIME : dueTimes.getLast();
    }

    /** Adds to {@code output} the changes of the round's first steps, for as many as there is work. */
    void take(Round round, InputSteps steps, Batch output) {
        for (Work work = works.peek(); work != null; work = works.peek()) {
            int first = entry;
            int shift = output.size() - work.firstChange(first);
            output.reserve(shift + work.changes.size());
            for (; entry < work.entries() && isReached(work, round, steps); entry++) {
                long step = work.inputCount(entry) == 0 ? round.stepAt(dueTimes.remove()) : pass(work, steps);
                Arrays.fill(output.steps(), shift + work.firstChange(entry), shift + work.firstChange(entry + 1), step);
                work.repeatRemarks(entry, round, step);
            }
            append(output, work.changes, work.firstChange(first), work.firstChange(entry));
            if (entry < work.entries()) {
                return;
            }
            bytes -= works.remove().bytes();
            entry = 0;
        }
    }

    private boolean isReached(Work work, Round round, InputSteps steps) {
        return steps.hasNext() || (work.inputCount(entry) == 0 && work.time(entry) <= round.clock());
    }

    private long pass(Work work, InputSteps steps) {
        long step = steps.step();
        if (steps.time() != work.time(entry) || steps.pass() != work.inputCount(entry)) {
            throw new FeluccaException(
                    SqlState.INTERNAL,
                    "queries that share an operator gave it different input. With share = false they share nothing.");
        }
        return step;
    }

    private static void append(Batch output, Batch changes, int from, int to) {
        int at = output.size();
        output.addRows(changes, from, to - from);
        System.arraycopy(changes.ops(), from, output.ops(), at, to - from);
        System.arraycopy(changes.times(), from, output.times(), at, to - from);
    }
}
