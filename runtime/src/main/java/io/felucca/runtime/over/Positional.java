package io.felucca.runtime.over;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that rank a row, or pick another by its position. A rank follows from that of the row before. */
record Positional(OverFunction function, Partition partition, int number) implements Evaluator {
    @Override
    public @Nullable Object valueAt(long at) {
        return switch (function.kind()) {
            case ROW_NUMBER -> Long.valueOf(at + 1);
            case RANK, DENSE_RANK -> Long.valueOf(at == 0 ? 1 : rank(at));
            case PERCENT_RANK -> Double.valueOf((double) partition.firstPeer(at) / Math.max(1, partition.end() - 1));
            case CUME_DIST -> Double.valueOf((double) partition.afterPeers(at) / partition.end());
            case NTILE -> Long.valueOf(tile(at, partition.end(), argument(at, 0, 1)));
            case LAG, LEAD -> neighbour(at);
            case LAST_VALUE -> inFrame(at, 1, true);
            case NTH_VALUE -> inFrame(at, argument(at, 1, 1), false);
            default -> inFrame(at, 1, false);
        };
    }

    private long rank(long at) {
        long before = (Long) Objects.requireNonNull(partition.result(at - 1, number));
        return partition.arePeers(at - 1, at)
                ? before
                : function.kind() == OverFunction.Kind.RANK ? at + 1 : before + 1;
    }

    private long argument(long at, int argument, long least) {
        Object value = partition.value(at, function.arguments().get(argument));
        if (!(value instanceof Long given) || given < least) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    function.kind() + " needs a number that is " + least + " or more, not " + Texts.quote(value));
        }
        return given;
    }

    /** The earlier tiles have one row more than the later. */
    private static long tile(long at, long size, long tiles) {
        long small = size / tiles;
        long inLarge = (size % tiles) * (small + 1);
        return 1 + (at < inLarge ? at / (small + 1) : size % tiles + (at - inLarge) / small);
    }

    private @Nullable Object neighbour(long at) {
        List<Integer> arguments = function.arguments();
        long other = away(at, argument(at, 1, 0), function.kind() == OverFunction.Kind.LAG ? -1 : 1);
        if (other >= partition.first() && other < partition.end()) {
            return valueIn(other);
        }
        return arguments.size() > 2 ? partition.value(at, arguments.get(2)) : null;
    }

    /** The position so many rows away, counting no NULLs if they are ignored. It may be outside the partition. */
    private long away(long at, long distance, int direction) {
        if (!function.ignoreNulls()) {
            return at + direction * Math.min(distance, partition.end());
        }
        long other = at;
        for (long left = distance; left > 0; left -= valueIn(other) == null ? 0 : 1) {
            other += direction;
            if (other < partition.first() || other >= partition.end()) {
                break;
            }
        }
        return other;
    }

    private @Nullable Object inFrame(long at, long nth, boolean fromEnd) {
        OverFrame frame = function.frame();
        partition.check(frame, at);
        long start = partition.frameStart(frame, at);
        long end = partition.frameEnd(frame, at);
        long left = nth;
        for (long i = 0; i < end - start; i++) {
            long other = fromEnd ? end - 1 - i : start + i;
            Object value = valueIn(other);
            if (!partition.excludes(frame, at, other) && (value != null || !function.ignoreNulls()) && --left == 0) {
                return value;
            }
        }
        return null;
    }

    private @Nullable Object valueIn(long at) {
        return partition.value(at, function.arguments().get(0));
    }

    @Override
    public long neededFrom(long at) {
        return switch (function.kind()) {
            case ROW_NUMBER, RANK, DENSE_RANK, LEAD -> at;
            case LAG ->
                function.frame().end() instanceof OverFrame.RowsAway fixed
                                && partition.value(at, fixed.column()) instanceof Long distance
                        ? away(at, Math.max(0, distance), -1)
                        : 0;
            default -> partition.frameStart(function.frame(), at);
        };
    }
}
