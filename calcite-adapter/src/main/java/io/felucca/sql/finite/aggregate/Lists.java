package io.felucca.sql.finite.aggregate;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Footprint;
import io.felucca.value.Texts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The aggregates that keep all their values, in order. */
final class Lists {
    private static final int REFERENCE_BYTES = 8;

    private Lists() {}

    static final class Array implements Accumulator {
        private final List<@Nullable Object> values = new ArrayList<>();
        private final LongConsumer memory;

        Array(LongConsumer memory) {
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            memory.accept(REFERENCE_BYTES + Footprint.of(arguments[0]));
            values.add(arguments[0]);
        }

        @Override
        public @Nullable Object result() {
            return values.isEmpty() ? null : Collections.unmodifiableList(new ArrayList<>(values));
        }
    }

    static final class Text implements Accumulator {
        private final boolean hasSeparator;
        private final LongConsumer memory;
        private @Nullable StringBuilder text;

        Text(boolean hasSeparator, LongConsumer memory) {
            this.hasSeparator = hasSeparator;
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            String more = Texts.of(Objects.requireNonNull(arguments[0]));
            if (text == null) {
                text = new StringBuilder();
            } else {
                more = (hasSeparator ? Objects.toString(arguments[1], "") : ",") + more;
            }
            memory.accept(4L * more.length());
            text.append(more);
        }

        @Override
        public @Nullable Object result() {
            return text == null ? null : text.toString();
        }
    }

    /** Takes the fraction, and the values in their order. */
    static final class Percentile implements Accumulator {
        private final boolean interpolates;
        private final LongConsumer memory;
        private final List<Object> values = new ArrayList<>();
        private BigDecimal fraction = BigDecimal.ZERO;

        Percentile(boolean interpolates, LongConsumer memory) {
            this.interpolates = interpolates;
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (values.isEmpty()) {
                double given = ((Number) Objects.requireNonNull(arguments[0])).doubleValue();
                if (!(given >= 0 && given <= 1)) {
                    throw new FeluccaException(SqlState.OUT_OF_RANGE, "a percentile must be from 0 to 1, not " + given);
                }
                fraction = BigDecimal.valueOf(given);
            }
            Object value = arguments[1];
            if (value != null) {
                memory.accept(REFERENCE_BYTES);
                values.add(value);
            }
        }

        @Override
        public @Nullable Object result() {
            if (values.isEmpty()) {
                return null;
            } else if (!interpolates) {
                int rank = fraction.multiply(BigDecimal.valueOf(values.size()))
                        .setScale(0, RoundingMode.CEILING)
                        .intValue();
                return values.get(Math.max(rank, 1) - 1);
            }
            BigDecimal position = fraction.multiply(BigDecimal.valueOf(values.size() - 1L));
            BigDecimal part = position.remainder(BigDecimal.ONE);
            Object low = values.get(position.intValue());
            if (part.signum() == 0) {
                return low;
            }
            Object high = values.get(position.intValue() + 1);
            if (low instanceof Double a && high instanceof Double b) {
                return a * (1 - part.doubleValue()) + b * part.doubleValue();
            }
            return Moments.exact(low)
                    .add(Moments.exact(high).subtract(Moments.exact(low)).multiply(part));
        }
    }
}
