package io.felucca.sql.finite.aggregate;

import io.felucca.api.Type;
import io.felucca.runtime.aggregate.ExactSum;
import io.felucca.sql.scalar.Datetimes;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The aggregates that count and add. */
final class Sums {
    enum Goal {
        SUM,
        SUM_OR_ZERO,
        MEAN
    }

    private Sums() {}

    static boolean isInterval(Type type) {
        return type.kind() == Type.Kind.INTERVAL_MILLIS || type.kind() == Type.Kind.INTERVAL_MONTHS;
    }

    static final class Count implements Accumulator {
        private long count;

        @Override
        public void add(@Nullable Object[] arguments) {
            count++;
        }

        @Override
        public boolean removeOldest(@Nullable Object[] arguments) {
            count--;
            return true;
        }

        @Override
        public Object result() {
            return count;
        }
    }

    /** Adds integers, decimals or intervals. Only the final sum must fit its type, so order cannot matter. */
    static final class Exact implements Accumulator {
        private final Goal goal;
        private final Type type;
        private long count;
        private long small;
        private BigDecimal large = BigDecimal.ZERO;

        Exact(Goal goal, Type type) {
            this.goal = goal;
            this.type = type;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            count++;
            Object value = Objects.requireNonNull(arguments[0]);
            if (value instanceof BigDecimal decimal) {
                large = large.add(decimal);
                return;
            }
            long whole = value instanceof Long number
                    ? number
                    : value instanceof Duration duration ? duration.toMillis() : ((Period) value).toTotalMonths();
            long sum = small + whole;
            if (((small ^ sum) & (whole ^ sum)) < 0) {
                large = large.add(BigDecimal.valueOf(small));
                sum = whole;
            }
            small = sum;
        }

        @Override
        public boolean removeOldest(@Nullable Object[] arguments) {
            if (!(arguments[0] instanceof Number number)) {
                return false;
            }
            count--;
            large = large.subtract(Moments.exact(number));
            return true;
        }

        @Override
        public @Nullable Object result() {
            if (count == 0 && goal != Goal.SUM_OR_ZERO) {
                return null;
            }
            if (goal != Goal.MEAN && large.signum() == 0 && !isInterval(type)) {
                return small;
            }
            BigDecimal total = large.add(BigDecimal.valueOf(small));
            if (goal == Goal.MEAN && type.isFloatingPoint()) {
                return total.doubleValue() / (double) count;
            } else if (goal == Goal.MEAN) {
                total = total.divide(BigDecimal.valueOf(count), type.scale(), RoundingMode.HALF_UP);
            }
            if (!isInterval(type)) {
                return total;
            }
            long units = (Long) Conversions.assign(total, Type.BIGINT);
            return type.kind() == Type.Kind.INTERVAL_MILLIS
                    ? Duration.ofMillis(units)
                    : Period.ofMonths((int) Datetimes.months(units)).normalized();
        }
    }

    static final class Floating implements Accumulator {
        private final Goal goal;
        private final ExactSum sum = new ExactSum();
        private long count;

        Floating(Goal goal) {
            this.goal = goal;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            count++;
            sum.add((Double) Objects.requireNonNull(arguments[0]));
        }

        @Override
        public boolean removeOldest(@Nullable Object[] arguments) {
            count--;
            sum.remove((Double) Objects.requireNonNull(arguments[0]));
            return true;
        }

        @Override
        public @Nullable Object result() {
            if (count == 0 && goal != Goal.SUM_OR_ZERO) {
                return null;
            }
            return goal == Goal.MEAN ? sum.value() / (double) count : sum.value();
        }
    }

    static final class Bits implements Accumulator {
        private final String function;
        private @Nullable Long bits;

        Bits(String function) {
            this.function = function;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            long value = (Long) Objects.requireNonNull(arguments[0]);
            bits = bits == null
                    ? value
                    : switch (function) {
                        case "BIT_AND" -> bits & value;
                        case "BIT_OR" -> bits | value;
                        default -> bits ^ value;
                    };
        }

        @Override
        public @Nullable Object result() {
            return bits;
        }
    }
}
