package io.felucca.sql.finite.aggregate;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Footprint;
import io.felucca.value.Ordering;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The aggregates whose result is one of their rows' values. */
final class Picks {
    private Picks() {}

    /** The first argument of the first row whose argument number {@code key} is least or greatest. */
    static final class Extreme implements Accumulator {
        private final int key;
        private final int sign;
        private final LongConsumer memory;
        private @Nullable Object best;
        private @Nullable Object picked;
        private long ties;

        Extreme(int key, int sign, LongConsumer memory) {
            this.key = key;
            this.sign = sign;
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            Object value = arguments[key];
            if (value != null && (best == null || Integer.signum(Ordering.compare(value, best)) == sign)) {
                memory.accept(Footprint.of(arguments[0]) - Footprint.of(picked));
                best = value;
                picked = arguments[0];
                ties = 0;
            } else if (value != null && value.equals(best)) {
                ties++;
            }
        }

        @Override
        public boolean removeOldest(@Nullable Object[] arguments) {
            // An equal row can take the place of the best, unless another of its arguments is the result.
            return !Objects.equals(arguments[key], best) || (key == 0 && ties-- > 0);
        }

        @Override
        public @Nullable Object result() {
            return picked;
        }
    }

    static final class First implements Accumulator {
        private final boolean only;
        private final LongConsumer memory;
        private boolean seen;
        private @Nullable Object value;

        /** If {@code only}, a second row is an error. */
        First(boolean only, LongConsumer memory) {
            this.only = only;
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (!seen) {
                seen = true;
                value = arguments[0];
                memory.accept(Footprint.of(value));
            } else if (only) {
                throw new FeluccaException(SqlState.MORE_THAN_ONE_ROW, "SINGLE_VALUE found more than one row");
            }
        }

        @Override
        public @Nullable Object result() {
            return value;
        }
    }

    /** The commonest value, and of several the least. */
    static final class Mode implements Accumulator {
        private static final int ENTRY_BYTES = 64;

        private final Map<Object, Long> counts = new HashMap<>();
        private final LongConsumer memory;
        private @Nullable Object best;
        private long most;

        Mode(LongConsumer memory) {
            this.memory = memory;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            Object value = Objects.requireNonNull(arguments[0]);
            long count = counts.merge(value, 1L, Long::sum);
            if (count == 1) {
                memory.accept(ENTRY_BYTES + Footprint.of(value));
            }
            if (count > most || (count == most && !(value instanceof Encoded) && Ordering.compare(value, best) < 0)) {
                best = value;
                most = count;
            }
        }

        @Override
        public @Nullable Object result() {
            return best;
        }
    }
}
