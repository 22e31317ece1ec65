package io.felucca.runtime.accumulator;

import io.felucca.api.Type;
import io.felucca.value.Footprint;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The commonest value. Of several it is the least, or if they have no order, the one that has been there longest. */
final class Mode implements Partial {
    private static final int ENTRY_BYTES = 120;

    private record Counted(Object value, long count, long since) {}

    private final Type type;
    private final Map<Object, Counted> values = new LinkedHashMap<>();
    private final TreeSet<Counted> commonestFirst;
    private long arrivals;
    private long bytes;

    Mode(Type type) {
        this.type = type;
        Comparator<Counted> ties = type.kind() == Type.Kind.ABSTRACT
                ? Comparator.comparingLong(Counted::since)
                : Comparator.comparing(Counted::value, Ordering::compare);
        commonestFirst = new TreeSet<>(
                Comparator.comparingLong(Counted::count).reversed().thenComparing(ties));
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        change(Objects.requireNonNull(arguments[0]), 1);
    }

    @Override
    public void remove(@Nullable Object[] arguments) {
        change(Objects.requireNonNull(arguments[0]), -1);
    }

    private void change(Object value, long by) {
        Counted before = values.get(value);
        if (before == null) {
            before = new Counted(value, 0, arrivals++);
            bytes += ENTRY_BYTES + Footprint.of(value);
        } else {
            commonestFirst.remove(before);
        }
        Counted after = new Counted(value, before.count() + by, before.since());
        if (after.count() == 0) {
            values.remove(value);
            bytes -= ENTRY_BYTES + Footprint.of(value);
        } else {
            values.put(value, after);
            commonestFirst.add(after);
        }
    }

    @Override
    public @Nullable Object result() {
        return values.isEmpty() ? null : commonestFirst.first().value();
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public List<Type> types() {
        return List.of(type, Type.BIGINT);
    }

    @Override
    public List<@Nullable Object[]> save() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        values.forEach((value, counted) -> rows.add(new Object[] {value, counted.count()}));
        return rows;
    }

    @Override
    public void restore(@Nullable Object[] row) {
        change(Objects.requireNonNull(row[0]), Partial.number(row[1]));
    }
}
