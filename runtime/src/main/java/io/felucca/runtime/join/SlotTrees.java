package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import io.felucca.value.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For each key, its slots in a treap. They are ordered so that those within the first bound come first, with ties in the
 * order of arrival. Each node also knows the row below it that does best on the second bound, as in an interval tree,
 * so a search for either kind of band takes logarithmic time for each row that it finds.
 */
final class SlotTrees implements SlotIndex {
    private static final int NONE = RowBag.NONE;

    private final Batch rows;
    private final Access.Bound first;
    private final SortKey firstOrder;
    private final Access.@Nullable Bound second;
    private final SortKey secondOrder;

    private int[] roots = {};
    private int[] lefts = {};
    private int[] rights = {};
    private int[] bests = {};
    private long[] arrivals = {};
    private long arrived;

    SlotTrees(Batch rows, List<Access.Bound> bounds) {
        this.rows = rows;
        first = bounds.get(0);
        firstOrder = bestFirst(first);
        second = bounds.size() > 1 ? bounds.get(1) : null;
        secondOrder = second == null ? firstOrder : bestFirst(second);
    }

    private static SortKey bestFirst(Access.Bound bound) {
        return new SortKey(bound.column(), bound.above(), false);
    }

    @Override
    public void add(int key, int slot) {
        roots = Ints.atLeast(roots, key + 1);
        if (slot >= lefts.length) {
            lefts = Ints.atLeast(lefts, slot + 1);
            rights = Arrays.copyOf(rights, lefts.length);
            bests = Arrays.copyOf(bests, lefts.length);
            arrivals = Arrays.copyOf(arrivals, lefts.length);
        }
        arrivals[slot] = ++arrived;
        roots[key] = insert(roots[key], node(NONE, slot, NONE));
    }

    private int insert(int tree, int slot) {
        if (tree == NONE) {
            return slot;
        } else if (precedes(slot, tree)) {
            int child = insert(lefts[tree], slot);
            return outranks(child, tree)
                    ? node(lefts[child], child, node(rights[child], tree, rights[tree]))
                    : node(child, tree, rights[tree]);
        }
        int child = insert(rights[tree], slot);
        return outranks(child, tree)
                ? node(node(lefts[tree], tree, lefts[child]), child, rights[child])
                : node(lefts[tree], tree, child);
    }

    @Override
    public void remove(int key, int slot) {
        roots[key] = delete(roots[key], slot);
    }

    private int delete(int tree, int slot) {
        if (tree == slot) {
            return merge(lefts[tree], rights[tree]);
        }
        return precedes(slot, tree)
                ? node(delete(lefts[tree], slot), tree, rights[tree])
                : node(lefts[tree], tree, delete(rights[tree], slot));
    }

    private int merge(int left, int right) {
        if (left == NONE || right == NONE) {
            return left == NONE ? right : left;
        }
        return outranks(left, right)
                ? node(lefts[left], left, merge(rights[left], right))
                : node(merge(left, lefts[right]), right, rights[right]);
    }

    /** Gives a slot its children, and returns it. */
    private int node(int left, int slot, int right) {
        lefts[slot] = left;
        rights[slot] = right;
        if (second != null) {
            bests[slot] = better(better(slot, left), right);
        }
        return slot;
    }

    private int better(int slot, int tree) {
        return tree != NONE && compare(secondOrder, bests[tree], slot) < 0 ? bests[tree] : slot;
    }

    private boolean precedes(int a, int b) {
        int order = compare(firstOrder, a, b);
        return order == 0 ? arrivals[a] < arrivals[b] : order < 0;
    }

    private int compare(SortKey order, int a, int b) {
        Column column = rows.column(order.column());
        return order.compare(column, a, column, b);
    }

    private boolean outranks(int a, int b) {
        return priority(arrivals[a]) > priority(arrivals[b]);
    }

    private static long priority(long arrival) {
        long mixed = arrival * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }

    /** The slot that does best on the first bound. */
    @Override
    public int first(int key) {
        int slot = root(key);
        while (slot != NONE && lefts[slot] != NONE) {
            slot = lefts[slot];
        }
        return slot;
    }

    private int root(int key) {
        return key < roots.length ? roots[key] : NONE;
    }

    /** Whether a slot is within the first bound, as a value of the other side sets it. */
    boolean isWithin(int slot, Column other, int row) {
        return isWithin(first, firstOrder, slot, other, row);
    }

    private boolean isWithin(Access.Bound bound, SortKey order, int slot, Column other, int row) {
        return order.compare(rows.column(bound.column()), slot, other, row) < (bound.strict() ? 0 : 1);
    }

    @Override
    public void search(int key, Batch other, int[] columns, int row, Ints found) {
        searchTree(root(key), other, columns, row, found);
    }

    private void searchTree(int tree, Batch other, int[] columns, int row, Ints found) {
        if (tree == NONE || !isWithinSecond(bests[tree], other, columns, row)) {
            return;
        }
        searchTree(lefts[tree], other, columns, row, found);
        if (isWithin(tree, other.column(columns[0]), row)) {
            if (isWithinSecond(tree, other, columns, row)) {
                found.add(tree);
            }
            searchTree(rights[tree], other, columns, row, found);
        }
    }

    private boolean isWithinSecond(int slot, Batch other, int[] columns, int row) {
        return second == null || isWithin(second, secondOrder, slot, other.column(columns[1]), row);
    }

    /**
     * Adds to {@code found} the slots of a key that are within the first bound as one row of the other side sets it,
     * and not as another does. Nothing is within the bound of the row {@link RowBag#NONE}.
     */
    void searchBetween(int key, Column other, int within, int outside, Ints found) {
        if (within != NONE) {
            searchTreeBetween(root(key), other, within, outside, found);
        }
    }

    private void searchTreeBetween(int tree, Column other, int within, int outside, Ints found) {
        if (tree == NONE) {
            return;
        }
        boolean early = outside != NONE && isWithin(tree, other, outside);
        boolean late = !isWithin(tree, other, within);
        if (!early) {
            searchTreeBetween(lefts[tree], other, within, outside, found);
        }
        if (!early && !late) {
            found.add(tree);
        }
        if (!late) {
            searchTreeBetween(rights[tree], other, within, outside, found);
        }
    }

    @Override
    public long bytes() {
        return 4L * roots.length + 20L * lefts.length;
    }
}
