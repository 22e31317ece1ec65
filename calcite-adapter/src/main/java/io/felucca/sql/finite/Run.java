package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.scan.Batches;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all the operators of one run share. It belongs to one thread at a time. */
final class Run {
    private final FiniteQuery.Context context;
    private final IdentityHashMap<Object, Object> kept = new IdentityHashMap<>();
    private final Map<List<String>, Batch> workingRows = new HashMap<>();
    private final @Nullable Meters meters;
    private long heldBytes;

    /** Starts a run, which is measured if there are meters. */
    Run(FiniteQuery.Context context, @Nullable Meters meters) {
        this.meters = meters;
        this.context = context;
    }

    FiniteQuery.Context context() {
        return context;
    }

    /** The state that a part of the plan keeps until the run ends, however often that part is opened. */
    <T> T kept(Object owner, Class<T> type, Supplier<T> initial) {
        Object state = kept.get(owner);
        if (state == null) {
            state = initial.get();
            kept.put(owner, state);
        }
        return type.cast(state);
    }

    /** The rows of the last round of each recursive query, by its name. */
    Map<List<String>, Batch> workingRows() {
        return workingRows;
    }

    Batches watch(Operator operator, Batches rows) {
        return meters == null ? rows : meters.watch(operator, rows);
    }

    Allowance allowance() {
        return new Allowance();
    }

    /** The part of the run's memory that one sort or hash table holds. */
    final class Allowance {
        private long bytes;

        /** Accounts for memory that is about to be used, or fails the statement. */
        void take(long more) {
            if (heldBytes + more > context.maxStateBytes()) {
                throw new FeluccaException(
                        SqlState.OVER_LIMIT,
                        "the query's sorts, joins and groups need more than max_state (" + context.maxStateBytes()
                                + " bytes). Read fewer rows or columns, or raise max_state.");
            }
            bytes += more;
            heldBytes += more;
        }

        void release() {
            heldBytes -= bytes;
            bytes = 0;
        }
    }
}
