package io.felucca.runtime.over;

import io.felucca.api.Type;
import io.felucca.runtime.accumulator.Aggregation;
import io.felucca.runtime.aggregate.Tally;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function with OVER.
 *
 * @param aggregation null unless the kind is AGGREGATE
 * @param frame for a function that SQL gives none, such as LAG or RANK: the rows on which its value depends
 */
public record OverFunction(
        Kind kind,
        @Nullable Aggregation aggregation,
        List<Integer> arguments,
        boolean ignoreNulls,
        OverFrame frame,
        Type result)
        implements Serializable {

    /** The functions that rank rows or pick one, and all the others. */
    public enum Kind {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE,
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        NTH_VALUE,
        AGGREGATE
    }

    /** If {@code inOrder}, rows are only ever added at the partition's end. */
    Evaluator evaluator(Partition partition, int number, boolean inOrder, Tally.Meter meter) {
        return aggregation == null
                ? new Positional(this, partition, number)
                : new SlidingAggregate(this, aggregation, partition, isRunning(inOrder), meter);
    }

    /** Whether it is an aggregate that need never see a row twice. */
    boolean isRunning(boolean inOrder) {
        return aggregation != null && inOrder && frame.onlyGrows();
    }
}
