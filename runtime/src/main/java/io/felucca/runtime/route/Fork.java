package io.felucca.runtime.route;

import io.felucca.api.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The branches that test one column: single values in a hash table, and ranges in an interval tree. */
final class Fork<M> {
    /** Up to this many ranges of numbers are quicker to try one by one than to look up. */
    private static final int FEW = 8;

    private final Map<ValueSet, Branch<M>> branches = new LinkedHashMap<>(2);
    private final IntervalTree<Branch<M>> ranges = new IntervalTree<>();
    private @Nullable Points<M> points;

    @Nullable
    Branch<M> find(ValueSet values) {
        return branches.get(values);
    }

    void add(Branch<M> branch) {
        branches.put(branch.values, branch);
        for (Interval interval : branch.values.intervals()) {
            Object point = interval.point();
            if (point == null) {
                ranges.add(interval, branch.id, branch);
            } else {
                points = points != null ? points : new Points<>();
                points.add(point, branch);
            }
        }
    }

    void remove(Branch<M> branch) {
        branches.remove(branch.values);
        for (Interval interval : branch.values.intervals()) {
            Object point = interval.point();
            if (point == null) {
                ranges.remove(interval, branch.id);
            } else {
                Objects.requireNonNull(points).remove(point, branch);
            }
        }
    }

    boolean isEmpty() {
        return branches.isEmpty();
    }

    /**
     * Deals rows out to the branches that hold their values, and adds each branch that gets any to {@code reached}. It
     * may stop once it has dealt more than {@code most}.
     *
     * @return how many it dealt
     */
    long deal(Column column, int[] rows, long most, List<Branch<M>> reached) {
        if (branches.size() <= FEW && areRangesOf(column)) {
            return tryEach(column, rows, reached);
        }
        long dealt = 0;
        for (int i = 0; i < rows.length && dealt <= most && !ranges.isEmpty(); i++) {
            int row = rows[i];
            Object key = ValueSet.key(column, row);
            dealt += key == null ? 0 : ranges.forEachContaining(key, branch -> branch.add(row, reached));
        }
        return dealt + (points == null ? 0 : points.deal(column, rows, most - dealt, reached));
    }

    private boolean areRangesOf(Column column) {
        for (ValueSet values : branches.keySet()) {
            if (!values.isOneRangeOf(column)) {
                return false;
            }
        }
        return true;
    }

    private long tryEach(Column column, int[] rows, List<Branch<M>> reached) {
        long dealt = 0;
        int[] kept = new int[rows.length];
        for (Branch<M> branch : branches.values()) {
            int found = branch.values.select(column, rows, kept);
            branch.addAll(kept, 0, found, reached);
            dealt += found;
        }
        return dealt;
    }
}
