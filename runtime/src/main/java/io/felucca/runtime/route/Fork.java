package io.felucca.runtime.route;

import io.felucca.api.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The branches that test one column: single values in a hash table, and ranges in an interval tree. */
final class Fork<M> {
    /** Up to this many ranges of numbers are quicker to try one by one than to look up. */
    private static final int FEW = 8;

    private final Map<ValueSet, Branch<M>> branches = new LinkedHashMap<>(2);
    private final Map<Object, List<Branch<M>>> points = new HashMap<>(2);
    private final IntervalTree<Branch<M>> ranges = new IntervalTree<>();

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
                points.computeIfAbsent(point, key -> new ArrayList<>(1)).add(branch);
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
                List<Branch<M>> atPoint = Objects.requireNonNull(points.get(point));
                atPoint.remove(branch);
                if (atPoint.isEmpty()) {
                    points.remove(point);
                }
            }
        }
    }

    boolean isEmpty() {
        return branches.isEmpty();
    }

    /**
     * Deals rows out to the branches that hold their values, and adds each branch that gets any to {@code reached}. It
     * stops once it has dealt more than {@code most}.
     *
     * @return how many it dealt
     */
    long deal(Column column, int[] rows, int count, long most, List<Branch<M>> reached) {
        if (branches.size() <= FEW && count > FEW && areRangesOf(column)) {
            return tryEach(column, rows, count, reached);
        }
        Dealer dealer = new Dealer(reached);
        boolean hasPoints = !points.isEmpty();
        boolean hasRanges = !ranges.isEmpty();
        for (int i = 0; i < count && dealer.dealt <= most; i++) {
            dealer.row = rows[i];
            Object key = ValueSet.key(column, dealer.row);
            List<Branch<M>> atPoint = hasPoints ? points.get(key) : null;
            for (int at = 0; atPoint != null && at < atPoint.size(); at++) {
                dealer.accept(atPoint.get(at));
            }
            if (hasRanges && key != null) {
                ranges.forEachContaining(key, dealer);
            }
        }
        return dealer.dealt;
    }

    private boolean areRangesOf(Column column) {
        for (ValueSet values : branches.keySet()) {
            if (!values.isOneRangeOf(column)) {
                return false;
            }
        }
        return true;
    }

    private long tryEach(Column column, int[] rows, int count, List<Branch<M>> reached) {
        long dealt = 0;
        for (Branch<M> branch : branches.values()) {
            int[] kept = new int[count];
            branch.count = branch.values.select(column, rows, count, kept);
            if (branch.count > 0) {
                branch.rows = kept;
                reached.add(branch);
                dealt += branch.count;
            }
        }
        return dealt;
    }

    private final class Dealer implements Consumer<Branch<M>> {
        private final List<Branch<M>> reached;
        int row;
        long dealt;

        Dealer(List<Branch<M>> reached) {
            this.reached = reached;
        }

        @Override
        public void accept(Branch<M> branch) {
            if (branch.count == 0) {
                reached.add(branch);
            }
            branch.add(row);
            dealt++;
        }
    }
}
