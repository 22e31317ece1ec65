package io.felucca.runtime.route;

import org.jspecify.annotations.Nullable;

/** The keys between two cuts, of which the first is the lower. */
record Interval(Cut low, Cut high) {
    boolean contains(Object key) {
        return low.isBelow(key) && !high.isBelow(key);
    }

    /** The only key in it, or null if it is wider than that. */
    @Nullable
    Object point() {
        return low.key() != null && low.key().equals(high.key()) ? low.key() : null;
    }
}
