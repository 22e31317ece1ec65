package io.felucca.runtime.time;

import java.util.Arrays;

/** A stable radix sort by time. Rows that come about one a millisecond, or faster, take a single pass. */
final class TimeSort {
    private static final int MOST_BITS = 16;

    private TimeSort() {}

    /** The numbers of the first {@code size} rows in order of time, ties in order of number. */
    static int[] order(long[] times, int size) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int row = 0; row < size; row++) {
            least = Math.min(least, times[row]);
            greatest = Math.max(greatest, times[row]);
        }
        int keyBits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        int digitBits = Math.min(Math.min(keyBits, MOST_BITS), Integer.SIZE + 1 - Integer.numberOfLeadingZeros(size));
        int mask = (1 << digitBits) - 1;
        int[] order = new int[size];
        Arrays.setAll(order, row -> row);
        int[] next = new int[size];
        for (int shift = 0; shift < keyBits; shift += digitBits) {
            int[] starts = new int[mask + 2];
            for (int row = 0; row < size; row++) {
                starts[((int) ((times[row] - least) >>> shift) & mask) + 1]++;
            }
            for (int digit = 0; digit < mask; digit++) {
                starts[digit + 1] += starts[digit];
            }
            for (int row : order) {
                next[starts[(int) ((times[row] - least) >>> shift) & mask]++] = row;
            }
            int[] sorted = next;
            next = order;
            order = sorted;
        }
        return order;
    }
}
