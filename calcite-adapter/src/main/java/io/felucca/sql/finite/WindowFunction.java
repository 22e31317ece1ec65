package io.felucca.sql.finite;

import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.sql.finite.aggregate.Accumulator;
import io.felucca.sql.finite.aggregate.AggregateFunction;
import io.felucca.value.Conversions;
import io.felucca.value.Footprint;
import io.felucca.value.Texts;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * One function with OVER.
 *
 * @param aggregate null for a function that ranks rows or picks one
 */
record WindowFunction(
        Field field,
        SqlKind kind,
        @Nullable AggregateFunction aggregate,
        List<Integer> arguments,
        boolean ignoreNulls) {
    /** The functions that are not aggregates. */
    static final Set<SqlKind> POSITIONAL = Set.of(
            SqlKind.ROW_NUMBER,
            SqlKind.RANK,
            SqlKind.DENSE_RANK,
            SqlKind.PERCENT_RANK,
            SqlKind.CUME_DIST,
            SqlKind.NTILE,
            SqlKind.LAG,
            SqlKind.LEAD,
            SqlKind.FIRST_VALUE,
            SqlKind.LAST_VALUE,
            SqlKind.NTH_VALUE);

    /** Writes the result for each of a partition's rows, at that row's number. */
    void evaluate(Partition partition, Column out, Run.Allowance memory) {
        if (aggregate != null) {
            aggregate(aggregate, partition, out, memory);
            return;
        }
        long groups = 0;
        for (int at = 0; at < partition.size(); at++) {
            partition.run().checkCancelled();
            groups += partition.firstPeer(at) == at ? 1 : 0;
            out.set(partition.row(at), positional(partition, at, groups));
        }
    }

    private @Nullable Object positional(Partition partition, int at, long groups) {
        return switch (kind) {
            case ROW_NUMBER -> Long.valueOf(at + 1L);
            case RANK -> Long.valueOf(partition.firstPeer(at) + 1L);
            case DENSE_RANK -> Long.valueOf(groups);
            case PERCENT_RANK -> Double.valueOf((double) partition.firstPeer(at) / Math.max(1, partition.size() - 1));
            case CUME_DIST -> Double.valueOf((double) partition.afterPeers(at) / partition.size());
            case NTILE -> Long.valueOf(tile(at, partition.size(), number(partition, at, 0, 1)));
            case LAG, LEAD -> neighbour(partition, at);
            case LAST_VALUE -> inFrame(partition, at, 1, true);
            case NTH_VALUE -> inFrame(partition, at, number(partition, at, 1, 1), false);
            default -> inFrame(partition, at, 1, false);
        };
    }

    private long number(Partition partition, int at, int argument, long least) {
        Object value = partition.value(at, arguments.get(argument));
        long number = value == null ? least - 1 : (Long) Conversions.assign(value, Type.BIGINT);
        if (number < least) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    kind + " needs a number that is " + least + " or more, not " + Texts.quote(value));
        }
        return number;
    }

    /** The earlier tiles have one row more than the later. */
    private static long tile(int at, int size, long tiles) {
        long small = size / tiles;
        long inLarge = (size % tiles) * (small + 1);
        return 1 + (at < inLarge ? at / (small + 1) : size % tiles + (at - inLarge) / small);
    }

    private @Nullable Object neighbour(Partition partition, int at) {
        long distance = Math.min(arguments.size() > 1 ? number(partition, at, 1, 0) : 1, partition.size());
        int direction = kind == SqlKind.LAG ? -1 : 1;
        long other = ignoreNulls ? at : at + direction * distance;
        for (long left = ignoreNulls ? distance : 0; other >= 0 && other < partition.size(); other += direction) {
            Object value = partition.value((int) other, arguments.get(0));
            if (left == 0 || (other != at && value != null && --left == 0)) {
                return value;
            }
        }
        return arguments.size() > 2 ? partition.value(at, arguments.get(2)) : null;
    }

    private @Nullable Object inFrame(Partition partition, int at, long nth, boolean fromEnd) {
        int start = partition.frameStart(at);
        int end = partition.frameEnd(at);
        long left = nth;
        for (int i = 0; i < end - start; i++) {
            int other = fromEnd ? end - 1 - i : start + i;
            Object value = partition.value(other, arguments.get(0));
            if (!partition.excludes(at, other) && (value != null || !ignoreNulls) && --left == 0) {
                return value;
            }
        }
        return null;
    }

    /** Moves one state from frame to frame, and starts afresh where the function cannot take a row back. */
    private void aggregate(AggregateFunction function, Partition partition, Column out, Run.Allowance memory) {
        boolean backwards = partition.framesReachEnd() && function.isCommutative();
        Run.Allowance scratch = partition.run().run().allowance();
        Accumulator state = null;
        Object result = null;
        int from = 0;
        int to = 0;
        for (int i = 0; i < partition.size(); i++) {
            partition.run().checkCancelled();
            int at = backwards ? partition.size() - 1 - i : i;
            int start = partition.frameStart(at);
            int end = Math.max(start, partition.frameEnd(at));
            boolean changed = start != from || end != to;
            while (state != null && !partition.excludesAny() && from < Math.min(start, to)) {
                state = state.removeOldest(partition.values(from++, arguments)) ? state : null;
            }
            if (state == null || partition.excludesAny() || start > from || end < to || (start < from && !backwards)) {
                scratch.release();
                state = function.start(scratch::take);
                from = start;
                to = start;
                changed = true;
            }
            while (from > start || to < end) {
                int other = from > start ? --from : to++;
                if (!partition.excludes(at, other)) {
                    state.add(partition.values(other, arguments));
                }
            }
            if (changed) {
                result = state.result();
                memory.take(Footprint.of(result));
            }
            out.set(partition.row(at), result);
        }
        scratch.release();
    }
}
