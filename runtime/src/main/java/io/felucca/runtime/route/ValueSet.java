package io.felucca.runtime.route;

import io.felucca.api.Column;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a column's values, as disjoint intervals in order. NULL is never among them. A value is given as its {@link
 * #key}, so that one order serves every type.
 */
public final class ValueSet {
    public static final ValueSet NONE = new ValueSet(List.of());

    private final List<Interval> intervals;

    private ValueSet(List<Interval> intervals) {
        this.intervals = List.copyOf(intervals);
    }

    /** A value as something that sorts and equals as it does in SQL, or null for NULL. */
    public static @Nullable Object key(Column column, int row) {
        if (!column.isPrimitive()) {
            return column.objects()[row];
        }
        return column.isNull(row) ? null : Long.valueOf(longKey(column, row));
    }

    /** The key of a value in a primitive column. */
    static long longKey(Column column, int row) {
        return longKey(column.getLong(row), isFloating(column));
    }

    public static ValueSet below(Object key, boolean inclusive) {
        return new ValueSet(List.of(new Interval(Cut.LOWEST, new Cut(key, inclusive))));
    }

    public static ValueSet above(Object key, boolean inclusive) {
        return new ValueSet(List.of(new Interval(new Cut(key, !inclusive), Cut.HIGHEST)));
    }

    public static ValueSet union(List<ValueSet> sets) {
        List<Interval> all = new ArrayList<>();
        sets.forEach(set -> all.addAll(set.intervals));
        all.sort(Comparator.comparing(Interval::low));
        List<Interval> merged = new ArrayList<>();
        for (Interval next : all) {
            Interval last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && next.low().compareTo(last.high()) <= 0) {
                merged.set(
                        merged.size() - 1, new Interval(last.low(), last.high().max(next.high())));
            } else {
                merged.add(next);
            }
        }
        return new ValueSet(merged);
    }

    public ValueSet intersection(ValueSet other) {
        List<Interval> common = new ArrayList<>();
        for (int i = 0, j = 0; i < intervals.size() && j < other.intervals.size(); ) {
            Interval mine = intervals.get(i);
            Interval theirs = other.intervals.get(j);
            Cut low = mine.low().max(theirs.low());
            Cut high = mine.high().min(theirs.high());
            if (low.compareTo(high) < 0) {
                common.add(new Interval(low, high));
            }
            if (mine.high().compareTo(theirs.high()) <= 0) {
                i++;
            } else {
                j++;
            }
        }
        return new ValueSet(common);
    }

    List<Interval> intervals() {
        return intervals;
    }

    boolean isPoints() {
        return intervals.stream().allMatch(interval -> interval.point() != null);
    }

    /** Whether {@link #select} serves this set in this column. */
    boolean isOneRangeOf(Column column) {
        return intervals.size() == 1 && column.isPrimitive();
    }

    /** Writes those of the rows whose values are in the set to {@code kept}, and returns how many. */
    int select(Column column, int[] rows, int[] kept) {
        Cut low = intervals.get(0).low();
        Cut high = intervals.get(0).high();
        if (!low.isBelow(Long.MAX_VALUE) || high.isBelow(Long.MIN_VALUE)) {
            return 0;
        }
        long least = low.key() instanceof Long key ? key + (low.above() ? 1 : 0) : Long.MIN_VALUE;
        long most = high.key() instanceof Long key ? key - (high.above() ? 0 : 1) : Long.MAX_VALUE;
        if (least > most) {
            return 0;
        }
        long[] values = column.longs();
        boolean[] nulls = column.nulls();
        boolean floating = isFloating(column);
        long span = most - least;
        // Two loops: the place of each write in the second depends on the last test, and would hold up the next read.
        for (int i = 0; i < rows.length; i++) {
            long above = longKey(values[rows[i]], floating) - least;
            // The borrow of span - above, without the branch that an unsigned comparison would mispredict.
            int outside = (int) (((~span & above) | (~(span ^ above) & (span - above))) >> 63);
            kept[i] = nulls != null && nulls[rows[i]] ? -1 : rows[i] | outside;
        }
        int found = 0;
        for (int i = 0; i < rows.length; i++) {
            int row = kept[i];
            kept[found] = row;
            found += ~row >>> 31;
        }
        return found;
    }

    private static boolean isFloating(Column column) {
        return column.type().isFloatingPoint();
    }

    private static long longKey(long held, boolean floating) {
        return floating ? Ordering.sortable(held) : held;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueSet that && intervals.equals(that.intervals);
    }

    @Override
    public int hashCode() {
        // Those of consecutive single values differ by multiples of 32.
        return Integer.rotateRight(intervals.hashCode(), 5);
    }
}
