package io.felucca.runtime.time;

import io.felucca.value.Timestamps;
import java.util.Arrays;

/**
 * Row numbers in order of time, ties in the order they were added: a radix heap in base 64. A row waits at the level of
 * the highest digit in which its time differs from {@code base}, and drops a level or more when its bucket's turn
 * comes. So a second of disorder costs a row one or two moves, and a year costs it at most five.
 *
 * <p>Times lie in the years 1 to 9999, and none is added below a time that was already drained to.
 */
final class TimeQueue {
    private static final int DIGIT_BITS = 6;
    private static final int BUCKETS = 1 << DIGIT_BITS;
    private static final int LEVELS = 9;
    private static final int NONE = -1;

    private final long[] occupied = new long[LEVELS];
    private final int[] first = new int[LEVELS * BUCKETS];
    private final int[] last = new int[LEVELS * BUCKETS];
    private int[] next = {};
    private long base;

    /** Adds the rows from {@code from} up to {@code to}, whose times are in {@code times}. */
    void add(long[] times, int from, int to) {
        if (next.length < to) {
            next = Arrays.copyOf(next, times.length);
        }
        for (int row = from; row < to; row++) {
            link(row, times[row] - Timestamps.MIN);
        }
    }

    /** Moves the rows whose time is at most {@code limit} to {@code out}, and returns how many there were. */
    int drain(long[] times, long limit, int[] out) {
        int count = 0;
        int level = 0;
        while (level < LEVELS) {
            if (occupied[level] == 0) {
                level++;
                continue;
            }
            int digit = Long.numberOfTrailingZeros(occupied[level]);
            int shift = level * DIGIT_BITS;
            long start = (base & (-1L << (shift + DIGIT_BITS))) | ((long) digit << shift);
            if (start + Timestamps.MIN > limit) {
                break;
            }
            base = start;
            occupied[level] &= occupied[level] - 1;
            int row = first[level * BUCKETS + digit];
            while (row != NONE) {
                int following = next[row];
                if (level == 0) {
                    out[count++] = row;
                } else {
                    link(row, times[row] - Timestamps.MIN);
                }
                row = following;
            }
            level = 0;
        }
        return count;
    }

    /** Empties the queue into {@code out}, after which the same times may be added again. */
    void takeAll(long[] times, int[] out) {
        long before = base;
        drain(times, Long.MAX_VALUE, out);
        base = before;
    }

    /** Empties the queue, and gives back room far beyond that for {@code capacity} rows. */
    void clear(int capacity) {
        Arrays.fill(occupied, 0);
        if (next.length > 4L * capacity) {
            next = new int[0];
        }
    }

    private void link(int row, long key) {
        int level = (63 - Long.numberOfLeadingZeros((key ^ base) | 1)) / DIGIT_BITS;
        int digit = (int) (key >>> (level * DIGIT_BITS)) & (BUCKETS - 1);
        int bucket = level * BUCKETS + digit;
        if ((occupied[level] & (1L << digit)) == 0) {
            occupied[level] |= 1L << digit;
            first[bucket] = row;
        } else {
            next[last[bucket]] = row;
        }
        last[bucket] = row;
        next[row] = NONE;
    }
}
