package io.felucca.runtime.route;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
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

    /** The rows that have reached it, while a batch is being matched. */
    int[] rows = NO_ROWS;

    int count;

    private int lastCount;

    Branch(long id, ValueSet values) {
        this.id = id;
        this.values = values;
    }

    boolean isUnused() {
        return members.isEmpty() && forks.isEmpty();
    }

    void add(int row) {
        if (count == rows.length) {
            rows = Arrays.copyOf(rows, 4 + Math.max(2 * count, Math.min(256, lastCount + lastCount / 2)));
        }
        rows[count++] = row;
    }

    void forgetRows() {
        lastCount = count;
        rows = NO_ROWS;
        count = 0;
    }
}
