package io.felucca.runtime.nearest;

import java.util.Arrays;
import java.util.Random;

/**
 * A direction as 1,024 bits: on which side it lies of each of that many fixed, random planes. A plane parts two directions
 * with a chance of their angle over pi, so the bits in which two sketches differ measure that angle (Charikar's SimHash).
 * The planes are those of repeated rotations, each a flip of some signs and a Hadamard transform.
 *
 * <p>Nothing is learnt from the data, so a sketch never goes stale, and its error is known whatever the data is like.
 */
final class Sketch {
    /** The first words, which a search compares for every point. */
    static final int COARSE_WORDS = 4;

    private static final int WORDS = 16;
    private static final int BITS = WORDS * Long.SIZE;

    /** By how many standard deviations a count may pass the expected one. Each test then loses under 1% at the very edge. */
    private static final double DEVIATIONS = 2.5;

    /** The rotations before the first whose signs are taken, which spread a sparse point over all its coordinates. */
    private static final int MIXING = 2;

    /** Java specifies this generator's numbers, so sketches are the same everywhere. The length is a prime. */
    private static final int[] SIGNS = new Random(1).ints(8191, 0, 2).toArray();

    private Sketch() {}

    static long[] of(float[] coordinates) {
        int size = Math.max(Long.SIZE, Integer.highestOneBit(coordinates.length - 1) << 1);
        float[] turned = Arrays.copyOf(coordinates, size);
        long[] sketch = new long[WORDS];
        for (int turn = 0, bit = 0; bit < BITS; turn++) {
            rotate(turned, turn);
            for (int i = 0; turn >= MIXING && i < size && bit < BITS; i++, bit++) {
                sketch[bit / Long.SIZE] |= (long) (Float.floatToRawIntBits(turned[i]) >>> 31) << bit;
            }
        }
        return sketch;
    }

    private static void rotate(float[] x, int turn) {
        float scale = (float) (1 / Math.sqrt(x.length));
        for (int i = 0, sign = turn * x.length % SIGNS.length; i < x.length; i++) {
            x[i] *= scale * (1 - 2 * SIGNS[sign]);
            sign = sign + 1 == SIGNS.length ? 0 : sign + 1;
        }
        for (int half = 1; half < x.length; half *= 2) {
            for (int pair = 0; pair < x.length / 2; pair++) {
                int i = pair + (pair & -half);
                float a = x[i];
                float b = x[i + half];
                x[i] = a + b;
                x[i + half] = a - b;
            }
        }
    }

    /** The most bits of some words in which directions within an angle are at all likely to differ. */
    static int mostDifferent(double angle, int words) {
        double chance = angle / Math.PI;
        double expected = words * Long.SIZE * chance;
        return (int) (expected + DEVIATIONS * Math.sqrt(expected * (1 - chance))) + 1;
    }

    static boolean mayBeWithin(double angle, long[] a, long[] b) {
        return differing(a, b, COARSE_WORDS) <= mostDifferent(angle, COARSE_WORDS)
                && differing(a, b, WORDS) <= mostDifferent(angle, WORDS);
    }

    private static int differing(long[] a, long[] b, int words) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            count += Long.bitCount(a[word] ^ b[word]);
        }
        return count;
    }
}
