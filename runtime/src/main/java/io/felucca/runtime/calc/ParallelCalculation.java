package io.felucca.runtime.calc;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.CostlyCalls;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Adaptive;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row by itself to one of several copies of a calculation, and then reports results and failures in the rows'
 * order, just as one copy would have.
 */
final class ParallelCalculation implements Calculation, Adaptive {
    private final Supplier<Calculation> copier;
    private final CostlyCalls calls;
    private final @Nullable Calculation[] copies;

    ParallelCalculation(Supplier<Calculation> copier, CostlyCalls calls) {
        this.copier = copier;
        this.calls = calls;
        copies = new Calculation[calls.lanes()];
        copies[0] = copier.get();
    }

    @Override
    public int apply(Batch in, Batch out, int[] selected, Failures failures) {
        @Nullable Batch[] results = new Batch[in.size()];
        @Nullable RuntimeException[] errors = new RuntimeException[in.size()];
        calls.spread(in.size(), (lane, row) -> {
            Batch result = new Batch(out.types(), 1);
            if (copy(lane).apply(only(in, row), result, new int[1], (same, cause) -> errors[row] = cause) > 0) {
                results[row] = result;
            }
        });
        int passed = 0;
        for (int row = 0; row < results.length; row++) {
            Batch result = results[row];
            RuntimeException error = errors[row];
            if (result != null) {
                out.copyRow(passed, result, 0);
                selected[passed++] = row;
            } else if (error != null) {
                failures.failed(row, error);
            }
        }
        return passed;
    }

    private Calculation copy(int lane) {
        Calculation copy = copies[lane];
        if (copy == null) {
            copy = copier.get();
            copies[lane] = copy;
        }
        return copy;
    }

    private static Batch only(Batch in, int row) {
        Batch one = new Batch(in.types(), 1);
        if (in.hasTimes()) {
            one.addTimedRows(in, row, 1);
        } else {
            one.addRows(in, row, 1);
        }
        return one;
    }

    /** Each copy orders its terms for itself. This is the first one's order. */
    @Override
    public @Nullable Adaptation adaptation() {
        return Adaptive.of(copies[0]);
    }
}
