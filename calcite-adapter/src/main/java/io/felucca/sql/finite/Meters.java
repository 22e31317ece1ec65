package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.runtime.measure.Measurement;
import io.felucca.runtime.scan.Batches;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures the operators of one run, for {@code EXPLAIN ANALYZE}. */
final class Meters {
    private static final class Totals {
        long rows;
        long nanos;
    }

    private final IdentityHashMap<Operator, Totals> totals = new IdentityHashMap<>();

    /** The time so far in the operators that the one now working has called. */
    private long nanosBelow;

    /** The same rows, counted and timed as an operator's. */
    Batches watch(Operator operator, Batches rows) {
        Totals own = totals.computeIfAbsent(operator, unseen -> new Totals());
        return new Batches() {
            @Override
            public @Nullable Batch next() {
                Batch batch = timed(own, rows::next);
                own.rows += batch == null ? 0 : batch.size();
                return batch;
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    private @Nullable Batch timed(Totals own, Supplier<@Nullable Batch> work) {
        long before = nanosBelow;
        long start = System.nanoTime();
        Batch batch = work.get();
        long spent = System.nanoTime() - start;
        own.nanos += spent - (nanosBelow - before);
        nanosBelow = before + spent;
        return batch;
    }

    /** What follows an operator's line; nothing if it was never opened. */
    String describe(Operator operator) {
        Totals own = totals.get(operator);
        if (own == null) {
            return "";
        }
        List<Operator> inputs = operator.describe().inputs();
        long rowsIn = inputs.stream()
                .mapToLong(input -> totals.getOrDefault(input, new Totals()).rows)
                .sum();
        return "  [" + new Measurement(rowsIn, own.rows, own.nanos, 0, null).describe(!inputs.isEmpty()) + "]";
    }
}
