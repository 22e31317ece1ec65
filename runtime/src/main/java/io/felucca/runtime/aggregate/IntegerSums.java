package io.felucca.runtime.aggregate;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;

/**
 * Sums of integers, held in two longs: the sum as it wraps round, and how often it has. So a sum may overflow and come
 * back, and is an error only while it is out of range.
 */
public final class IntegerSums {
    private IntegerSums() {}

    public static void add(long[] state, int at, long value) {
        long before = state[at];
        long after = before + value;
        state[at] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            state[at + 1] += value < 0 ? -1 : 1;
        }
    }

    public static void remove(long[] state, int at, long value) {
        long before = state[at];
        long after = before - value;
        state[at] = after;
        if (((before ^ value) & (before ^ after)) < 0) {
            state[at + 1] += value < 0 ? 1 : -1;
        }
    }

    public static void merge(long[] state, int at, long[] other, int otherAt) {
        add(state, at, other[otherAt]);
        state[at + 1] += other[otherAt + 1];
    }

    public static long total(long[] state, int at) {
        if (state[at + 1] != 0) {
            throw new FeluccaException(SqlState.OUT_OF_RANGE, "a SUM is out of range for BIGINT");
        }
        return state[at];
    }

    public static double approximate(long[] state, int at) {
        return state[at + 1] * 0x1p64 + state[at];
    }
}
