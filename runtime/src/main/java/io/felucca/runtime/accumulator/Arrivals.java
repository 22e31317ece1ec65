package io.felucca.runtime.accumulator;

import io.felucca.runtime.state.Removal;
import io.felucca.value.Footprint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows of arguments in the order they came, from which the oldest equal one is removed in constant time. */
final class Arrivals implements Iterable<@Nullable Object[]> {
    private static final int ROW_BYTES = 8;
    private static final int INDEXED_ROW_BYTES = 160;

    /** An array is equal only to itself, so a set keeps every copy. */
    private final Collection<@Nullable Object[]> rows;

    private final @Nullable Map<List<@Nullable Object>, ArrayDeque<@Nullable Object[]>> copies;
    private long bytes;

    Arrivals(Removal removal) {
        rows = removal == Removal.ANY_ORDER ? new LinkedHashSet<>() : new ArrayDeque<>(2);
        copies = removal == Removal.ANY_ORDER ? new HashMap<>() : null;
    }

    void add(@Nullable Object[] row) {
        rows.add(row);
        if (copies != null) {
            copies.computeIfAbsent(Arrays.asList(row), absent -> new ArrayDeque<>(1))
                    .add(row);
        }
        bytes += bytes(row);
    }

    void remove(@Nullable Object[] row) {
        if (copies == null) {
            rows.remove(oldest());
        } else {
            ArrayDeque<@Nullable Object[]> equal = Objects.requireNonNull(copies.get(Arrays.asList(row)));
            rows.remove(equal.removeFirst());
            if (equal.isEmpty()) {
                copies.remove(Arrays.asList(row));
            }
        }
        bytes -= bytes(row);
    }

    @Nullable
    Object[] oldest() {
        return rows.iterator().next();
    }

    int size() {
        return rows.size();
    }

    @Override
    public Iterator<@Nullable Object[]> iterator() {
        return rows.iterator();
    }

    List<@Nullable Object[]> toList() {
        return new ArrayList<>(rows);
    }

    long bytes() {
        return bytes;
    }

    private long bytes(@Nullable Object[] row) {
        return (copies == null ? ROW_BYTES : INDEXED_ROW_BYTES) + Footprint.of(Arrays.asList(row));
    }
}
