package io.felucca.runtime.accumulator;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.state.RankedSet;
import io.felucca.value.Footprint;
import io.felucca.value.SortKey;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** PERCENTILE_CONT and PERCENTILE_DISC, whose rows are a fraction and a value, and MEDIAN, whose rows are a value. */
final class Percentile implements Partial {
    private final List<Type> types;
    private final int valueAt;
    private final boolean interpolates;
    private final RankedSet<Object> values;
    private Object fraction = 0.5;
    private long bytes;

    Percentile(List<Type> types, SortKey order, boolean interpolates) {
        this.types = types;
        this.valueAt = order.column();
        this.interpolates = interpolates;
        values = new RankedSet<>(order::compare);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        if (valueAt > 0) {
            fraction = Objects.requireNonNull(arguments[0]);
        }
        values.add(Objects.requireNonNull(arguments[valueAt]));
        bytes += RankedSet.NODE_BYTES + Footprint.of(arguments[valueAt]);
    }

    @Override
    public void remove(@Nullable Object[] arguments) {
        values.remove(Objects.requireNonNull(arguments[valueAt]));
        bytes -= RankedSet.NODE_BYTES + Footprint.of(arguments[valueAt]);
    }

    @Override
    public @Nullable Object result() {
        if (values.size() == 0) {
            return null;
        }
        double given = ((Number) fraction).doubleValue();
        if (!(given >= 0 && given <= 1)) {
            throw new FeluccaException(SqlState.OUT_OF_RANGE, "a percentile must be from 0 to 1, not " + given);
        }
        BigDecimal share = fraction instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(given);
        if (interpolates) {
            return between(share.multiply(BigDecimal.valueOf(values.size() - 1L)));
        }
        int rank = share.multiply(BigDecimal.valueOf(values.size()))
                .setScale(0, RoundingMode.CEILING)
                .intValue();
        return values.get(Math.max(rank, 1) - 1);
    }

    private Object between(BigDecimal position) {
        int whole = position.intValue();
        BigDecimal part = position.subtract(BigDecimal.valueOf(whole));
        Object low = values.get(whole);
        Object high = part.signum() == 0 ? low : values.get(whole + 1);
        if (low.equals(high)) {
            return low;
        } else if (low instanceof Double a && high instanceof Double b) {
            return a * (1 - part.doubleValue()) + b * part.doubleValue();
        }
        return decimal(low).add(decimal(high).subtract(decimal(low)).multiply(part));
    }

    private static BigDecimal decimal(Object number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf((Long) number);
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public List<Type> types() {
        return types;
    }

    @Override
    public List<@Nullable Object[]> save() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        values.forEach(value -> rows.add(valueAt == 0 ? new Object[] {value} : new Object[] {fraction, value}));
        return rows;
    }

    @Override
    public void restore(@Nullable Object[] row) {
        add(row);
    }
}
