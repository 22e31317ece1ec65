package io.felucca.media.video;

import java.util.List;

/**
 * A video as a whole, with no regard to its length or rate: its mean picture, how much each part changes, how its start
 * differs from its end, and its colours. The first three are unit vectors, whose products are correlations.
 */
final class Gist {
    /** Blue, green and red in each of 4 x 4 parts. */
    static final int COLOURS = 48;

    /** In grey levels: what encoding alone does to a cell. Anything that varies much less counts as flat. */
    static final double NOISE = 0.7;

    /** The difference in colour, in levels, that takes a score down to 0.6. */
    private static final double COLOUR_TOLERANCE = 50;

    /** The score of two videos that show one scene, and nothing of the same movement. */
    private static final double SAME_SCENE = 0.5;

    private static final double ACTIVITY_WEIGHT = 0.6;

    private final float[] picture;
    private final float[] activity;
    private final float[] trend;
    private final float[] colours = new float[COLOURS];

    /** @param colourSums from {@link #addColours} for each frame */
    Gist(List<byte[]> frames, float[] colourSums) {
        int count = frames.size();
        double[] mean = new double[Storyboard.CELLS];
        double[] deviation = new double[Storyboard.CELLS];
        double[] drift = new double[Storyboard.CELLS];
        for (int i = 0; i < count; i++) {
            double weight = Math.cos(Math.PI * (i + 0.5) / count);
            for (int cell = 0; cell < Storyboard.CELLS; cell++) {
                double level = frames.get(i)[cell] & 0xFF;
                mean[cell] += level / count;
                deviation[cell] += level * level / count;
                drift[cell] += 2 * weight * level / count;
            }
        }
        for (int cell = 0; cell < Storyboard.CELLS; cell++) {
            deviation[cell] = Math.sqrt(Math.max(0, deviation[cell] - mean[cell] * mean[cell]));
        }
        picture = pattern(mean, 3 * NOISE);
        activity = pattern(deviation, NOISE);
        trend = pattern(drift, NOISE);
        for (int i = 0; i < COLOURS; i++) {
            colours[i] = colourSums[i] / count;
        }
    }

    /** Adds the mean colours of a square frame's parts. */
    static void addColours(byte[] bgr, int side, float[] sums) {
        int part = side / 4;
        int[] totals = new int[COLOURS];
        for (int at = 0; at < bgr.length; at++) {
            int pixel = at / 3;
            totals[3 * (pixel / side / part * 4 + pixel % side / part) + at % 3] += bgr[at] & 0xFF;
        }
        for (int i = 0; i < COLOURS; i++) {
            sums[i] += (float) totals[i] / (part * part);
        }
    }

    /** The cells less their mean, and one more number for noise, so that flat patterns agree with each other. */
    static float[] pattern(double[] cells, double noise) {
        double mean = 0;
        for (double cell : cells) {
            mean += cell / cells.length;
        }
        double squares = noise * noise * cells.length;
        for (double cell : cells) {
            squares += (cell - mean) * (cell - mean);
        }
        float[] pattern = new float[cells.length + 1];
        for (int i = 0; i < cells.length; i++) {
            pattern[i] = (float) ((cells[i] - mean) / Math.sqrt(squares));
        }
        pattern[cells.length] = (float) (noise * Math.sqrt(cells.length / squares));
        return pattern;
    }

    /** From 0 to 1, and exactly 1 for equal patterns. */
    static double correlation(float[] a, float[] b) {
        return Math.max(0, 1 - squaredDistance(a, b) / 2);
    }

    /** A score from how well two scenes agree and how well their movements do, each from 0 to 1. */
    static double score(double scene, double movement) {
        return scene * scene * (SAME_SCENE + (1 - SAME_SCENE) * movement);
    }

    double similarity(Gist other) {
        double movement = ACTIVITY_WEIGHT * correlation(activity, other.activity)
                + (1 - ACTIVITY_WEIGHT) * correlation(trend, other.trend);
        return colourAgreement(other) * score(correlation(picture, other.picture), movement * movement);
    }

    double colourAgreement(Gist other) {
        return colourAgreement(Math.sqrt(squaredDistance(colours, other.colours)));
    }

    /** No score is higher than this, given the distance between two videos' {@link #colours}. */
    static double colourAgreement(double distance) {
        return Math.exp(-distance * distance / (2 * COLOURS * COLOUR_TOLERANCE * COLOUR_TOLERANCE));
    }

    float[] colours() {
        return colours.clone();
    }

    /** All four parts in one vector, each with about the same weight. */
    float[] vector() {
        float[] vector = new float[3 * picture.length + COLOURS];
        System.arraycopy(picture, 0, vector, 0, picture.length);
        System.arraycopy(activity, 0, vector, picture.length, picture.length);
        System.arraycopy(trend, 0, vector, 2 * picture.length, picture.length);
        for (int i = 0; i < COLOURS; i++) {
            vector[3 * picture.length + i] = (float) ((colours[i] - 128) / (COLOUR_TOLERANCE * Math.sqrt(COLOURS)));
        }
        return vector;
    }

    private static double squaredDistance(float[] a, float[] b) {
        double squares = 0;
        for (int i = 0; i < a.length; i++) {
            double difference = a[i] - b[i];
            squares += difference * difference;
        }
        return squares;
    }
}
