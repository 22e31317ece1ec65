package io.felucca.runtime.route;

import io.felucca.value.Ordering;
import org.jspecify.annotations.Nullable;

/** A place just below or just above a key; with no key, below or above them all. */
record Cut(@Nullable Object key, boolean above) implements Comparable<Cut> {
    static final Cut LOWEST = new Cut(null, false);
    static final Cut HIGHEST = new Cut(null, true);

    boolean isBelow(Object other) {
        if (key == null) {
            return !above;
        }
        int order = compare(key, other);
        return order < 0 || (order == 0 && !above);
    }

    @Override
    public int compareTo(Cut other) {
        if (key == null || other.key == null) {
            return Integer.compare(infinity(), other.infinity());
        }
        int order = compare(key, other.key);
        return order != 0 ? order : Boolean.compare(above, other.above);
    }

    Cut max(Cut other) {
        return compareTo(other) >= 0 ? this : other;
    }

    Cut min(Cut other) {
        return compareTo(other) <= 0 ? this : other;
    }

    private int infinity() {
        return key != null ? 0 : above ? 1 : -1;
    }

    private static int compare(Object a, Object b) {
        return a instanceof Long left && b instanceof Long right ? Long.compare(left, right) : Ordering.compare(a, b);
    }
}
