package io.felucca.media.sound;

/**
 * The power of a sound in overlapping bands, spaced as the ear spaces them.
 *
 * <p>The bands are fixed in hertz, so the sample rate does not matter. Those up to 3.6 kHz, which a telephone and every
 * usual rate keep, are followed over time. The treble above is only summed.
 */
final class MelBands {
    static final int COUNT = 26;
    static final int TREBLE = 15;

    private static final double WINDOW_SECONDS = 0.025;
    private static final double LOWEST = mel(60);
    private static final double SPACING = (mel(3600) - LOWEST) / (COUNT + 1);

    /** Treble counts for little, so that losing it changes little, unless it is nearly all that there is. */
    private static final double TREBLE_WEIGHT = 0.02;

    /** Power is raised by 6 dB an octave from here up, which levels the spectrum of speech. */
    private static final double EMPHASIS_HZ = 500;

    private final Spectra spectra;

    /** For each bin, its place among the bands' centres. It is shared between the two on either side. */
    private final float[] places;

    private final float[] emphasis = new float[COUNT];
    private final Timeline timeline = new Timeline();
    private final double[] totals = new double[1 + TREBLE];
    private float treblePeak;

    MelBands(int rate) {
        spectra = new Spectra(rate, (int) Math.round(rate * WINDOW_SECONDS), this::addSpectrum);
        places = new float[spectra.bins()];
        for (int bin = 0; bin < places.length; bin++) {
            places[bin] = (float) ((mel(spectra.frequency(bin)) - LOWEST) / SPACING);
        }
        for (int band = 0; band < COUNT; band++) {
            double centre = 700 * Math.expm1(LOWEST + (band + 1) * SPACING);
            emphasis[band] = (float) (1 + Math.pow(centre / EMPHASIS_HZ, 2));
        }
    }

    private static double mel(double hertz) {
        return Math.log1p(hertz / 700);
    }

    void add(float[] mono) {
        spectra.add(mono);
    }

    private void addSpectrum(float[] power) {
        float[] row = new float[COUNT];
        float treble = 0;
        for (int bin = 0; bin < power.length; bin++) {
            if (places[bin] >= COUNT + 1) {
                totals[Math.min(TREBLE, 1 + (int) (places[bin] - COUNT - 1) / 2)] += TREBLE_WEIGHT * power[bin];
                treble += power[bin];
            } else if (places[bin] > 0) {
                int upper = (int) places[bin];
                float share = places[bin] - upper;
                totals[0] += power[bin];
                if (upper < COUNT) {
                    row[upper] += share * power[bin] * emphasis[upper];
                }
                if (upper > 0) {
                    row[upper - 1] += (1 - share) * power[bin] * emphasis[upper - 1];
                }
            }
        }
        treblePeak = Math.max(treblePeak, treble);
        timeline.add(row);
    }

    /** Ends the sound, and gives the bands' powers at each moment. */
    float[][] finish() {
        spectra.finish();
        return timeline.rows();
    }

    float treblePeak() {
        return treblePeak;
    }

    /** A unit vector: the square root of the share of the power that is in the bands, and then in each part of the treble. */
    float[] balance() {
        double sum = Float.MIN_NORMAL;
        for (double total : totals) {
            sum += total;
        }
        float[] balance = new float[totals.length];
        for (int i = 0; i < totals.length; i++) {
            balance[i] = (float) Math.sqrt((totals[i] + (i == 0 ? Float.MIN_NORMAL : 0)) / sum);
        }
        return balance;
    }
}
