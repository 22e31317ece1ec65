package io.felucca.sql.codegen;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.runtime.route.ValueSet;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A column compared with a value that is fixed for a run. The value is brought to the column's own type, so that on an
 * INT, {@code > 2.5} becomes {@code > 2} and {@code = 2.5} matches nothing.
 *
 * @param comparison {@code =}, {@code <}, {@code <=}, {@code >} or {@code >=}, with the column on its left
 * @param operand gives the value, from a run's arguments
 * @param asDoubles whether both sides are made doubles to be compared
 */
record ColumnTest(
        int column, Type type, SqlKind comparison, Function<Batch, @Nullable Object> operand, boolean asDoubles)
        implements Guard {
    /** Below this, every whole number is a double. */
    private static final double EXACT_BELOW = 0x1p53;

    @Override
    public Map<Integer, ValueSet> bind(Batch arguments) {
        Object value = operand.apply(arguments);
        if (value == null) {
            return Map.of(column, ValueSet.NONE);
        }
        Object floor = nearest(value, RoundingMode.FLOOR);
        Object ceiling = nearest(value, RoundingMode.CEILING);
        if (floor == null || ceiling == null) {
            return Map.of();
        }
        return Map.of(
                column,
                switch (comparison) {
                    case LESS_THAN -> ValueSet.below(ceiling, false);
                    case LESS_THAN_OR_EQUAL -> ValueSet.below(floor, true);
                    case GREATER_THAN -> ValueSet.above(floor, false);
                    case GREATER_THAN_OR_EQUAL -> ValueSet.above(ceiling, true);
                    default -> ValueSet.above(ceiling, true).intersection(ValueSet.below(floor, true));
                });
    }

    @Override
    public List<Integer> columns() {
        return List.of(column);
    }

    /** The key of the column's nearest value in one direction, or null if that is not known exactly. */
    private @Nullable Object nearest(Object value, RoundingMode direction) {
        if (!(value instanceof Number number)) {
            return key(value);
        } else if (type.isFloatingPoint()) {
            return key(number.doubleValue());
        } else if (asDoubles && !(Math.abs(number.doubleValue()) < EXACT_BELOW)) {
            return null;
        }
        BigDecimal exact = asDoubles
                ? new BigDecimal(number.doubleValue())
                : number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
        BigDecimal rounded = exact.setScale(type.scale(), direction);
        if (!type.isInteger()) {
            return rounded;
        }
        return rounded.toBigInteger().bitLength() < Long.SIZE ? Long.valueOf(rounded.longValue()) : null;
    }

    private Object key(Object value) {
        Column held = new Column(type, 1);
        held.set(0, value);
        return Objects.requireNonNull(ValueSet.key(held, 0));
    }
}
