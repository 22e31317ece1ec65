package io.felucca.media.sound;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jtransforms.fft.FloatFFT_1D;

/**
 * The short-time Fourier transform of one channel: the power spectrum of a Hann window, every 10 ms. A sound that is
 * shorter than one window gives one spectrum.
 */
final class Spectra {
    static final int PER_SECOND = 100;

    /** JTransforms starts threads of its own for a longer transform. */
    private static final int LONGEST_WINDOW = 4096;

    private final int rate;
    private final Consumer<float[]> listener;
    private final float[] taper;
    private final FloatFFT_1D transform;
    private final float[] work;
    private final float[] power;

    /** The latest samples, in a ring. */
    private final float[] recent;

    private int oldest;
    private long seen;
    private long made;
    private long due;

    /** The listener is lent the powers of the bins from 0 Hz up. A full-scale sine has a power of 1. */
    Spectra(int rate, int window, Consumer<float[]> listener) {
        int length = Math.max(4, Math.min(window, LONGEST_WINDOW));
        int size = 2 * Integer.highestOneBit(length - 1);
        this.rate = rate;
        this.listener = listener;
        this.taper = new float[length];
        this.recent = new float[length];
        this.transform = new FloatFFT_1D(size);
        this.work = new float[size];
        this.power = new float[size / 2];
        this.due = length;
        for (int i = 0; i < length; i++) {
            taper[i] = (float) (2 * (1 - Math.cos(2 * Math.PI * (i + 0.5) / length)) / length);
        }
    }

    int bins() {
        return power.length;
    }

    double frequency(int bin) {
        return (double) bin * rate / work.length;
    }

    void add(float[] samples) {
        for (float sample : samples) {
            recent[oldest] = sample;
            oldest = oldest + 1 == recent.length ? 0 : oldest + 1;
            if (++seen == due) {
                emit();
            }
        }
    }

    void finish() {
        if (made == 0) {
            // Centre the sound, or the taper would hide it.
            oldest = (int) (seen + (recent.length - seen) / 2);
            emit();
        }
    }

    private void emit() {
        float sum = 0;
        for (float sample : recent) {
            sum += sample;
        }
        float offset = sum / recent.length;
        int wrap = recent.length - oldest;
        for (int i = 0; i < recent.length; i++) {
            work[i] = (recent[i < wrap ? oldest + i : i - wrap] - offset) * taper[i];
        }
        Arrays.fill(work, recent.length, work.length, 0);
        transform.realForward(work);
        power[0] = work[0] * work[0];
        for (int bin = 1; bin < power.length; bin++) {
            power[bin] = work[2 * bin] * work[2 * bin] + work[2 * bin + 1] * work[2 * bin + 1];
        }
        listener.accept(power);
        due = recent.length + ++made * rate / PER_SECOND;
    }
}
