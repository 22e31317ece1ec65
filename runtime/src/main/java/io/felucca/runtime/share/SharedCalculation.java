package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Adaptive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One query's costly calculation, which goes through a {@link Memo} for as long as another query has it too. */
final class SharedCalculation implements Calculation, Adaptive, Part {
    private final Calculation own;
    private final Memo memo;
    private boolean wasShared;
    private long reusedRows;

    SharedCalculation(Calculation own, Memo memo) {
        this.own = own;
        this.memo = memo;
    }

    @Override
    public int apply(Batch in, Batch out, int[] selected, Failures failures) {
        if (memo.queries.size() > 1) {
            wasShared = true;
            Memo.Outcome outcome = memo.apply(own, in, out, selected, failures);
            reusedRows += in.size() - outcome.calculated();
            return outcome.passed();
        }
        if (wasShared) {
            wasShared = false;
            memo.clear();
        }
        return own.apply(in, out, selected, failures);
    }

    @Override
    public @Nullable Adaptation adaptation() {
        return Adaptive.of(own);
    }

    @Override
    public List<Long> queries() {
        return List.copyOf(memo.queries);
    }

    @Override
    public long reusedRows() {
        return reusedRows;
    }
}
