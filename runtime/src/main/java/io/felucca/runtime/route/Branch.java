package io.felucca.runtime.route;

import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A node of a {@link PredicateIndex}. A row reaches it if it passes every test on the way from the root. */
final class Branch<M> {
    private static final int[] NO_ROWS = {};

    final long id;
    final ValueSet values;

    /** The members that have no further test. */
    final Set<M> members = new LinkedHashSet<>(2);

    /** The further tests, by column. */
    final Map<Integer, Fork<M>> forks = new HashMap<>(2);

    // The rows that have reached it, while a batch is being matched.
    private int[] rows = NO_ROWS;
    private int count;
    private boolean unsorted;

    Branch(long id, ValueSet values) {
        this.id = id;
        this.values = values;
    }

    boolean isUnused() {
        return members.isEmpty() && forks.isEmpty();
    }

    /** Takes a row that is after all that it has. With its first, it adds itself to {@code reached}. */
    void add(int row, List<Branch<M>> reached) {
        makeRoom(1, reached);
        rows[count++] = row;
    }

    /** As {@link #add}, for some ascending rows that may be before those it has. */
    void addAll(int[] more, int from, int to, List<Branch<M>> reached) {
        if (from < to) {
            unsorted |= count > 0;
            makeRoom(to - from, reached);
            System.arraycopy(more, from, rows, count, to - from);
            count += to - from;
        }
    }

    /** Gives up its rows, in order. */
    int[] takeRows() {
        int[] taken = count == rows.length ? rows : Arrays.copyOf(rows, count);
        if (unsorted) {
            Arrays.sort(taken);
        }
        rows = NO_ROWS;
        count = 0;
        unsorted = false;
        return taken;
    }

    private void makeRoom(int more, List<Branch<M>> reached) {
        if (count == 0) {
            reached.add(this);
        }
        rows = Ints.atLeast(rows, count + more);
    }
}
