package io.felucca.runtime.aggregate;

import io.felucca.api.Type;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A sum of DECIMAL values, which may pass its type's range for a while. */
public final class DecimalSum extends Tally {
    private BigDecimal sum = BigDecimal.ZERO;

    public DecimalSum(Meter meter) {
        super(meter);
    }

    public void add(Object value) {
        sum = sum.add((BigDecimal) value);
    }

    public void remove(Object value) {
        sum = sum.subtract((BigDecimal) value);
    }

    public void merge(DecimalSum other) {
        add(other.sum);
    }

    public Object total(Type type) {
        return Conversions.assign(sum, type);
    }

    public Object average(long count, Type type) {
        return Conversions.assign(sum.divide(BigDecimal.valueOf(count), type.scale(), RoundingMode.HALF_UP), type);
    }

    @Override
    public List<Type> types() {
        return List.of(Type.VARCHAR);
    }

    @Override
    public List<@Nullable Object[]> save() {
        return Collections.singletonList(new Object[] {sum.toString()});
    }

    @Override
    public void restore(@Nullable Object[] row) {
        sum = new BigDecimal((String) Objects.requireNonNull(row[0]));
    }
}
