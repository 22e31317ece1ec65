package io.felucca.media.sound;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;

/**
 * One pass over a sound, in blocks, so that a long one is never held whole. A frame is one sample for each channel, and
 * full scale is from -1 to 1. One thread at a time uses it.
 */
public interface Samples extends AutoCloseable {
    int LEAST_RATE = 100;
    int MOST_RATE = 768_000;
    int MOST_CHANNELS = 64;

    /** Frames per second. */
    int rate();

    int channels();

    /**
     * The next frames, with their channels interleaved: as many as asked for, or fewer at the end.
     *
     * @throws FeluccaException if the sound is corrupt or cut short
     */
    float[] read(int frames);

    @Override
    void close();

    /** The next few thousand samples, or none at the end. */
    default float[] block() {
        return read(16_384 / channels());
    }

    /** The mean of each frame's channels. */
    default float[] mono(float[] block) {
        int channels = channels();
        if (channels == 1) {
            return block;
        }
        float[] mono = new float[block.length / channels];
        for (int i = 0; i < block.length; i++) {
            mono[i / channels] += block[i] / channels;
        }
        return mono;
    }

    /** Floating-point samples may pass full scale, and some programs write them on the scale of 32-bit integers. */
    static void checkSample(float sample) {
        if (Float.isNaN(sample) || Math.abs(sample) > 0x1p32f) {
            throw new FeluccaException(SqlState.BAD_DATA, "the audio is corrupt: it has a sample of " + sample);
        }
    }

    /** Refuses a rate or a number of channels that no recording has. */
    static void checkLayout(long rate, int channels) {
        if (rate < LEAST_RATE || rate > MOST_RATE || channels < 1 || channels > MOST_CHANNELS) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    "the audio has " + channels + " channels at " + rate + " Hz. It may have 1 to " + MOST_CHANNELS
                            + " channels, at " + LEAST_RATE + " to " + MOST_RATE + " Hz.");
        }
    }
}
