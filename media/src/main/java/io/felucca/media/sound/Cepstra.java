package io.felucca.media.sound;

import java.util.Arrays;

/**
 * Mel-frequency cepstral coefficients (MFCCs) for each moment of a sound, without the quiet at its ends. They are
 * relative to its loudest moment, so its volume does not matter. The first is the level, and the others are the shape of
 * the spectrum.
 */
final class Cepstra {
    static final int COUNT = 13;

    /** Below the loudest moment: ends that are 35 dB down are cut, and detail that is 50 dB down is flattened. */
    private static final double TRIM = Math.pow(10, -3.5);

    private static final double FLOOR = 1e-5;

    /** The deviation of the bell curve over which a step averages, in steps. */
    private static final double BLUR = 0.6;

    /** One more coefficient, the same for all. Silence has no other, and so is like only silence. */
    private static final float ANCHOR = 0.5f;

    /** The cosine transform, with the finer ripples weighted up to about the spread of the broad ones. */
    private static final double[][] BASIS = new double[COUNT][MelBands.COUNT];

    static {
        for (int k = 0; k < COUNT; k++) {
            double weight = (k == 0 ? 0.5 : Math.sqrt(k)) * Math.sqrt(2.0 / MelBands.COUNT);
            for (int band = 0; band < MelBands.COUNT; band++) {
                BASIS[k][band] = weight * Math.cos(Math.PI * k * (band + 0.5) / MelBands.COUNT);
            }
        }
    }

    private final double[][] moments;

    Cepstra(float[][] bands, float treblePeak) {
        double[] power = new double[bands.length];
        double peak = Math.max(treblePeak, Float.MIN_NORMAL);
        for (int at = 0; at < bands.length; at++) {
            for (float band : bands[at]) {
                power[at] += band;
                peak = Math.max(peak, band);
            }
        }
        double quiet = TRIM * Arrays.stream(power).max().orElseThrow();
        int from = 0;
        int to = bands.length;
        while (power[from] < quiet) {
            from++;
        }
        while (power[to - 1] < quiet) {
            to--;
        }
        moments = new double[to - from][];
        for (int at = from; at < to; at++) {
            moments[at - from] = transform(bands[at], peak);
        }
        double loudest =
                Arrays.stream(moments).mapToDouble(moment -> moment[0]).max().orElseThrow();
        for (double[] moment : moments) {
            moment[0] -= loudest;
        }
    }

    private static double[] transform(float[] bands, double peak) {
        double[] coefficients = new double[COUNT];
        for (int band = 0; band < bands.length; band++) {
            double level = Math.log(bands[band] / peak + FLOOR);
            for (int k = 0; k < COUNT; k++) {
                coefficients[k] += BASIS[k][band] * level;
            }
        }
        return coefficients;
    }

    int moments() {
        return moments.length;
    }

    /**
     * The sound in a given number of steps, on a clock that runs slower where it is quiet, so that pauses and background
     * noise take up few of them. The steps' mean square length is 1.
     *
     * @param patience the fall in level at which the clock runs at 1/e of its pace
     * @param first the first coefficient to keep: 1 leaves out the level
     */
    float[][] steps(int count, double patience, int first) {
        double[] pace = Arrays.stream(moments)
                .mapToDouble(moment -> Math.exp(moment[0] / patience))
                .toArray();
        double perStep = Arrays.stream(pace).sum() / count;
        float[][] steps = new float[count][];
        double squares = 0;
        for (int step = 0; step < count; step++) {
            steps[step] = average(pace, (step + 0.5) * perStep, Math.max(BLUR * perStep, 0.25), first);
            for (float coefficient : steps[step]) {
                squares += coefficient * coefficient;
            }
        }
        float scale = (float) Math.sqrt(count / squares);
        for (float[] step : steps) {
            for (int k = 0; k < step.length; k++) {
                step[k] *= scale;
            }
        }
        return steps;
    }

    private float[] average(double[] pace, double centre, double deviation, int first) {
        double[] sum = new double[COUNT];
        double weights = 0;
        double clock = 0;
        for (int at = 0; at < moments.length; clock += pace[at++]) {
            double away = (clock + pace[at] / 2 - centre) / deviation;
            if (Math.abs(away) < 4) {
                double weight = pace[at] * Math.exp(-away * away / 2);
                weights += weight;
                for (int k = first; k < COUNT; k++) {
                    sum[k] += weight * moments[at][k];
                }
            }
        }
        float[] step = new float[COUNT - first + 1];
        for (int k = first; k < COUNT; k++) {
            step[k - first] = (float) (sum[k] / weights);
        }
        step[COUNT - first] = ANCHOR;
        return step;
    }
}
