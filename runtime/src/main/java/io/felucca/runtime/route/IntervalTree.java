package io.felucca.runtime.route;

import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the intervals that contain a key. It is a treap in the order of their lower ends, in which each entry knows the
 * highest upper end below it. Adding, removing, and finding each interval take logarithmic time.
 */
final class IntervalTree<V> {
    private static final class Entry<V> {
        final Interval interval;
        final long id;
        final V value;
        final int priority;
        Cut reach;

        @Nullable
        Entry<V> left;

        @Nullable
        Entry<V> right;

        Entry(Interval interval, long id, V value, int priority) {
            this.interval = interval;
            this.id = id;
            this.value = value;
            this.priority = priority;
            this.reach = interval.high();
        }

        int compareTo(Interval other, long otherId) {
            int order = interval.low().compareTo(other.low());
            return order != 0 ? order : Long.compare(id, otherId);
        }

        Entry<V> with(@Nullable Entry<V> newLeft, @Nullable Entry<V> newRight) {
            left = newLeft;
            right = newRight;
            reach = interval.high();
            reach = newLeft == null ? reach : reach.max(newLeft.reach);
            reach = newRight == null ? reach : reach.max(newRight.reach);
            return this;
        }
    }

    private final SplittableRandom priorities = new SplittableRandom(1);
    private @Nullable Entry<V> root;

    /** The id tells apart the intervals that have one lower end. */
    void add(Interval interval, long id, V value) {
        root = insert(root, new Entry<>(interval, id, value, priorities.nextInt()));
    }

    void remove(Interval interval, long id) {
        root = without(root, interval, id);
    }

    boolean isEmpty() {
        return root == null;
    }

    /** Returns how many there were. */
    int forEachContaining(Object key, Consumer<V> action) {
        return visit(root, key, action);
    }

    private int visit(@Nullable Entry<V> top, Object key, Consumer<V> action) {
        int found = 0;
        for (Entry<V> entry = top; entry != null && !entry.reach.isBelow(key); ) {
            if (entry.interval.low().isBelow(key)) {
                found += visit(entry.left, key, action);
                if (!entry.interval.high().isBelow(key)) {
                    action.accept(entry.value);
                    found++;
                }
                entry = entry.right;
            } else {
                entry = entry.left;
            }
        }
        return found;
    }

    private Entry<V> insert(@Nullable Entry<V> top, Entry<V> added) {
        if (top == null) {
            return added;
        } else if (top.compareTo(added.interval, added.id) > 0) {
            Entry<V> left = insert(top.left, added);
            return left.priority > top.priority
                    ? left.with(left.left, top.with(left.right, top.right))
                    : top.with(left, top.right);
        }
        Entry<V> right = insert(top.right, added);
        return right.priority > top.priority
                ? right.with(top.with(top.left, right.left), right.right)
                : top.with(top.left, right);
    }

    private @Nullable Entry<V> without(@Nullable Entry<V> top, Interval interval, long id) {
        if (top == null) {
            return null;
        }
        int order = top.compareTo(interval, id);
        if (order == 0) {
            return joined(top.left, top.right);
        }
        return order > 0
                ? top.with(without(top.left, interval, id), top.right)
                : top.with(top.left, without(top.right, interval, id));
    }

    private @Nullable Entry<V> joined(@Nullable Entry<V> lower, @Nullable Entry<V> higher) {
        if (lower == null || higher == null) {
            return lower == null ? higher : lower;
        }
        return lower.priority > higher.priority
                ? lower.with(lower.left, joined(lower.right, higher))
                : higher.with(joined(lower, higher.left), higher.right);
    }
}
