package io.felucca.media.sound;

import java.util.Arrays;

/**
 * What comparisons need to know of a sound, in 2 to 8 KB.
 *
 * <p>Both methods compare MFCCs, and both let the sound go faster where it is quiet. The fast one compares eight steps
 * in place. The accurate one takes 24 to 96, and finds their best alignment by dynamic time warping.
 */
public final class Signature {
    private static final int OUTLINE_STEPS = 8;
    private static final int LEAST_STEPS = 24;
    private static final int MOST_STEPS = 96;
    private static final int MOMENTS_PER_STEP = 8;
    private static final double OUTLINE_PATIENCE = 8;
    private static final double PATIENCE = 10;

    /** With these, a speaker's takes of one word have a median score of 0.88 by either method, and of two words 0.2. */
    private static final Calibration OUTLINE = new Calibration(0.8, 3.5);

    private static final Calibration WARPED = new Calibration(0.65, 4);

    private final float[][] steps;
    private final float[] balance;
    private final float[] embedding;

    Signature(MelBands bands) {
        Cepstra cepstra = new Cepstra(bands.finish(), bands.treblePeak());
        int count = Math.max(LEAST_STEPS, Math.min(MOST_STEPS, cepstra.moments() / MOMENTS_PER_STEP));
        steps = cepstra.steps(count, PATIENCE, 0);
        balance = bands.balance();
        embedding = embed(cepstra.steps(OUTLINE_STEPS, OUTLINE_PATIENCE, 1), balance);
    }

    private static float[] embed(float[][] outline, float[] balance) {
        float[] vector = new float[outline.length * outline[0].length + MelBands.TREBLE];
        float scale = balance[0] / (float) Math.sqrt(outline.length);
        int at = 0;
        for (float[] step : outline) {
            for (float coefficient : step) {
                vector[at++] = scale * coefficient;
            }
        }
        System.arraycopy(balance, 1, vector, at, MelBands.TREBLE);
        return vector;
    }

    /** The unit vector that the fast method compares. */
    public float[] embedding() {
        return embedding.clone();
    }

    /** The fast score of two sounds whose embeddings are this far apart. */
    public static double fastScore(double distance) {
        return OUTLINE.score(distance);
    }

    /** What their accurate score seldom passes: warping seldom takes away more than half of a distance. */
    public static double usualAccurateBound(double distance) {
        return WARPED.score(distance / 2);
    }

    public double fastSimilarity(Signature other) {
        return fastScore(distance(embedding, other.embedding));
    }

    public double accurateSimilarity(Signature other) {
        double warped = warpedDistance(steps, other.steps);
        double treble = distance(balance, other.balance);
        return WARPED.score(Math.sqrt(balance[0] * other.balance[0] * warped * warped + treble * treble));
    }

    /**
     * The least mean distance along a path through both series that never goes back. A move along both counts twice,
     * so that every path has the same weight, and the series can change places.
     */
    private static double warpedDistance(float[][] a, float[][] b) {
        double[] least = new double[b.length + 1];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        for (int i = 0; i < a.length; i++) {
            double diagonal = i == 0 ? 0 : Double.POSITIVE_INFINITY;
            for (int j = 1; j <= b.length; j++) {
                double cost = distance(a[i], b[j - 1]);
                double above = least[j];
                least[j] = cost + Math.min(diagonal + cost, Math.min(above, least[j - 1]));
                diagonal = above;
            }
        }
        return least[b.length] / (a.length + b.length);
    }

    private static double distance(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) {
            float difference = a[i] - b[i];
            sum += difference * difference;
        }
        return Math.sqrt(sum);
    }

    /** Turns a distance into a score, which is 1 at 0 and a half at the middle. */
    private record Calibration(double middle, double steepness) {
        double score(double distance) {
            return 1 / (1 + Math.pow(distance / middle, steepness));
        }
    }
}
