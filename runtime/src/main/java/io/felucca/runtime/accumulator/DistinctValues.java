package io.felucca.runtime.accumulator;

import io.felucca.api.Type;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DISTINCT, for a function that takes rows in any order. It gets a value's first copy, and gives back the last. */
final class DistinctValues implements Partial {
    private static final int ENTRY_BYTES = 80;

    private final List<Type> types;
    private final Partial function;
    private final Map<List<@Nullable Object>, Long> copies = new LinkedHashMap<>();
    private long bytes;

    DistinctValues(List<Type> types, Partial function) {
        this.types = types;
        this.function = function;
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        change(arguments, 1);
    }

    @Override
    public void remove(@Nullable Object[] arguments) {
        change(arguments, -1);
    }

    private void change(@Nullable Object[] row, long by) {
        @Nullable Object[] arguments = row.length == types.size() ? row : Arrays.copyOf(row, types.size());
        List<@Nullable Object> key = Arrays.asList(arguments);
        long count = copies.merge(key, by, Long::sum);
        if (count == 0) {
            copies.remove(key);
            function.remove(arguments);
            bytes -= ENTRY_BYTES + Footprint.of(key);
        } else if (count == by) {
            function.add(arguments);
            bytes += ENTRY_BYTES + Footprint.of(key);
        }
    }

    @Override
    public @Nullable Object result() {
        return function.result();
    }

    @Override
    public long bytes() {
        return bytes + function.bytes();
    }

    /** Each value, and the number of its copies. */
    @Override
    public List<Type> types() {
        return Stream.concat(types.stream(), Stream.of(Type.BIGINT)).toList();
    }

    @Override
    public List<@Nullable Object[]> save() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        copies.forEach((key, count) ->
                rows.add(Stream.concat(key.stream(), Stream.of(count)).toArray()));
        return rows;
    }

    @Override
    public void restore(@Nullable Object[] row) {
        change(row, Partial.number(row[types.size()]));
    }
}
