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

    static final int WORDS = 16;
    private static final int BITS = WORDS * Long.SIZE;

    /**
     * By how many standard deviations a count may pass the expected one. Together they lose up to 6% of the pairs at the very
     * edge of an angle, and hardly any well within it.
     */
    private static final double COARSE_DEVIATIONS = 1.8;

    private static final double DEVIATIONS = 2;

    /** The rotations before the first whose signs are taken, which spread a sparse point over all its coordinates. */
    private static final int MIXING = 2;

    /** Each is 1 or -1. Java specifies this generator's numbers, so sketches are the same everywhere. */
    private static final float[] SIGNS = signs(new Random(1));

    private Sketch() {}

    private static float[] signs(Random random) {
        float[] signs = new float[8 * BITS];
        for (int i = 0; i < signs.length; i++) {
            signs[i] = random.nextBoolean() ? 1 : -1;
        }
        return signs;
    }

    static long[] of(float[] coordinates) {
        int size = Math.max(Long.SIZE, Integer.highestOneBit(coordinates.length - 1) << 1);
        float[] turned = Arrays.copyOf(coordinates, size);
        long[] sketch = new long[WORDS];
        for (int turn = 0, word = 0; word < WORDS; turn++) {
            flip(turned, turn * (size + 1));
            transform(turned);
            for (int from = 0; turn >= MIXING && from < size && word < WORDS; from += Long.SIZE) {
                sketch[word++] = signBits(turned, from);
            }
        }
        return sketch;
    }

    /** It also scales the point, so that the transform keeps its norm. */
    private static void flip(float[] x, int firstSign) {
        float scale = (float) (1 / Math.sqrt(x.length));
        for (int i = 0; i < x.length; i++) {
            x[i] *= scale * SIGNS[(firstSign + i) & (SIGNS.length - 1)];
        }
    }

    /** Two levels of the butterfly at a time, and then any that is left. */
    private static void transform(float[] x) {
        int gap = 1;
        for (; 4 * gap <= x.length; gap *= 4) {
            for (int group = 0; group < x.length / 4; group++) {
                int i = group + 3 * (group & -gap);
                float a = x[i] + x[i + gap];
                float b = x[i] - x[i + gap];
                float c = x[i + 2 * gap] + x[i + 3 * gap];
                float d = x[i + 2 * gap] - x[i + 3 * gap];
                x[i] = a + c;
                x[i + gap] = b + d;
                x[i + 2 * gap] = a - c;
                x[i + 3 * gap] = b - d;
            }
        }
        for (int i = 0; gap < x.length && i < gap; i++) {
            float a = x[i];
            x[i] = a + x[i + gap];
            x[i + gap] = a - x[i + gap];
        }
    }

    private static long signBits(float[] x, int from) {
        long bits = 0;
        for (int i = from; i < from + Long.SIZE; i++) {
            bits = (bits << 1) | (Float.floatToRawIntBits(x[i]) >>> 31);
        }
        return bits;
    }

    /** The most bits of some words in which directions within an angle are at all likely to differ. */
    static int mostDifferent(double angle, int words) {
        double chance = angle / Math.PI;
        double lesser = Math.min(chance, 0.5);
        double expected = words * Long.SIZE * chance;
        // Past a right angle the deviation is held at its greatest, so that the limit never falls as the angle grows.
        return (int) (expected
                        + (words == COARSE_WORDS ? COARSE_DEVIATIONS : DEVIATIONS)
                                * Math.sqrt(words * Long.SIZE * lesser * (1 - lesser)))
                + 1;
    }

    /** Tests the coarse words, and then twice as many each time. */
    static boolean mayBeWithin(double angle, long[] a, long[] b) {
        for (int words = COARSE_WORDS; words <= WORDS; words *= 2) {
            if (differing(a, b, words) > mostDifferent(angle, words)) {
                return false;
            }
        }
        return true;
    }

    private static int differing(long[] a, long[] b, int words) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            count += Long.bitCount(a[word] ^ b[word]);
        }
        return count;
    }
}
