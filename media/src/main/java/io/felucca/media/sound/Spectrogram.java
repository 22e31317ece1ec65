package io.felucca.media.sound;

import io.felucca.media.decode.Pixels;
import java.util.Arrays;

/**
 * A grey picture of a sound. Time runs to the right, and frequency rises evenly from 0 at the bottom to half the sample
 * rate at the top. White is a full-scale sine, and black is 100 dB below that.
 */
public final class Spectrogram {
    private static final int HEIGHT = 256;
    private static final double RANGE_DB = 100;

    private Spectrogram() {}

    public static Pixels of(Samples samples) {
        // At least two samples for each row, and no gap between one window and the next.
        int window = Math.max(2 * HEIGHT, 2 * Integer.highestOneBit(samples.rate() / Spectra.PER_SECOND));
        Timeline timeline = new Timeline();
        Spectra spectra = new Spectra(samples.rate(), window, power -> timeline.add(column(power)));
        for (float[] block = samples.block(); block.length > 0; block = samples.block()) {
            spectra.add(samples.mono(block));
        }
        spectra.finish();
        return paint(timeline.rows());
    }

    private static float[] column(float[] power) {
        float[] column = new float[HEIGHT];
        for (int bin = 0; bin < power.length; bin++) {
            int row = bin * HEIGHT / power.length;
            column[row] = Math.max(column[row], power[bin]);
        }
        return column;
    }

    private static Pixels paint(float[][] columns) {
        int width = columns.length;
        byte[] bgr = new byte[3 * width * HEIGHT];
        for (int x = 0; x < width; x++) {
            for (int row = 0; row < HEIGHT; row++) {
                double level = 1 + 10 * Math.log10(columns[x][row]) / RANGE_DB;
                int at = 3 * ((HEIGHT - 1 - row) * width + x);
                Arrays.fill(bgr, at, at + 3, (byte) Math.round(255 * Math.max(0, Math.min(1, level))));
            }
        }
        return Pixels.ofBgr(width, HEIGHT, bgr);
    }
}
