package io.felucca.runtime.accumulator;

import io.felucca.api.Type;
import io.felucca.runtime.aggregate.ExactSum;
import io.felucca.runtime.aggregate.Tally;
import io.felucca.runtime.aggregate.WideSum;
import io.felucca.value.Conversions;
import io.felucca.value.Footprint;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregates that count and add. */
final class Sums {
    enum Goal {
        SUM,
        SUM_OR_ZERO,
        MEAN
    }

    private Sums() {}

    static final class Count implements Partial {
        private long count;

        @Override
        public void add(@Nullable Object[] arguments) {
            count++;
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            count--;
        }

        @Override
        public Object result() {
            return count;
        }

        @Override
        public long bytes() {
            return 0;
        }

        @Override
        public List<Type> types() {
            return List.of(Type.BIGINT);
        }

        @Override
        public List<@Nullable Object[]> save() {
            return Partial.oneRow(count);
        }

        @Override
        public void restore(@Nullable Object[] row) {
            count += Partial.number(row[0]);
        }
    }

    /** Adds integers, decimals or intervals. Only the final sum must fit its type, so order cannot matter. */
    static final class Exact implements Partial {
        private final Goal goal;
        private final int argument;
        private final Type type;
        private long count;
        private long small;
        private BigDecimal large = BigDecimal.ZERO;

        Exact(Goal goal, int argument, Type type) {
            this.goal = goal;
            this.argument = argument;
            this.type = type;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            change(Objects.requireNonNull(arguments[argument]), true);
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            change(Objects.requireNonNull(arguments[argument]), false);
        }

        private void change(Object value, boolean adding) {
            count += adding ? 1 : -1;
            if (value instanceof BigDecimal decimal) {
                large = adding ? large.add(decimal) : large.subtract(decimal);
                return;
            }
            long whole = value instanceof Long number
                    ? number
                    : value instanceof Duration duration
                            ? duration.toMillis()
                            : ((java.time.Period) value).toTotalMonths();
            long next = adding ? small + whole : small - whole;
            if (((small ^ next) & (adding ? whole ^ next : small ^ whole)) < 0) {
                large = adding ? large.add(BigDecimal.valueOf(whole)) : large.subtract(BigDecimal.valueOf(whole));
            } else {
                small = next;
            }
        }

        private BigDecimal total() {
            return large.add(BigDecimal.valueOf(small));
        }

        @Override
        public @Nullable Object result() {
            boolean interval = type.kind() == Type.Kind.INTERVAL_MILLIS || type.kind() == Type.Kind.INTERVAL_MONTHS;
            if (count == 0 && goal != Goal.SUM_OR_ZERO) {
                return null;
            } else if (goal != Goal.MEAN && large.signum() == 0 && !interval) {
                return small;
            }
            BigDecimal total = total();
            if (goal == Goal.MEAN && type.isFloatingPoint()) {
                return total.doubleValue() / (double) count;
            } else if (goal == Goal.MEAN) {
                total = total.divide(BigDecimal.valueOf(count), type.scale(), RoundingMode.HALF_UP);
            }
            if (!interval) {
                return total;
            }
            return type.kind() == Type.Kind.INTERVAL_MILLIS
                    ? Duration.ofMillis((Long) Conversions.assign(total, Type.BIGINT))
                    : java.time.Period.ofMonths(((Long) Conversions.assign(total, Type.INTEGER)).intValue())
                            .normalized();
        }

        @Override
        public long bytes() {
            return Footprint.of(large);
        }

        @Override
        public List<Type> types() {
            return List.of(Type.BIGINT, Type.VARCHAR);
        }

        @Override
        public List<@Nullable Object[]> save() {
            return Partial.oneRow(count, total().toString());
        }

        @Override
        public void restore(@Nullable Object[] row) {
            count += Partial.number(row[0]);
            large = large.add(new BigDecimal((String) Objects.requireNonNull(row[1])));
        }
    }

    static final class Floating implements Partial {
        private static final int BYTES = 120;

        private final Goal goal;
        private final int argument;
        private final ExactSum sum = new ExactSum();
        private long count;

        Floating(Goal goal, int argument) {
            this.goal = goal;
            this.argument = argument;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            count++;
            sum.add((Double) Objects.requireNonNull(arguments[argument]));
        }

        @Override
        public void remove(@Nullable Object[] arguments) {
            count--;
            sum.remove((Double) Objects.requireNonNull(arguments[argument]));
        }

        @Override
        public @Nullable Object result() {
            if (count == 0 && goal != Goal.SUM_OR_ZERO) {
                return null;
            }
            return goal == Goal.MEAN ? sum.value() / (double) count : sum.value();
        }

        @Override
        public long bytes() {
            return BYTES;
        }

        /** The sum, and then the count. */
        @Override
        public List<Type> types() {
            return Stream.concat(sum.wide().types().stream(), Stream.of(Type.BIGINT))
                    .toList();
        }

        @Override
        public List<@Nullable Object[]> save() {
            return Partial.oneRow(Stream.concat(Arrays.stream(sum.wide().save().get(0)), Stream.of(count))
                    .toArray());
        }

        @Override
        public void restore(@Nullable Object[] row) {
            WideSum saved = new WideSum(new Tally.Meter());
            saved.restore(row);
            sum.add(saved);
            count += Partial.number(row[row.length - 1]);
        }
    }
}
