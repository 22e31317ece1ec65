package io.felucca.media.sound;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;

/**
 * All that one pass over a sound leaves with its value.
 *
 * @param loudness the root mean square of all samples, in decibels from full scale
 */
public record Summary(int rate, int channels, long frames, double loudness, Signature signature) {
    /** The loudness of silence. It is below that of the quietest 16-bit sound, and unlike minus infinity it averages. */
    public static final double SILENCE_DB = -120;

    /** A small file can unpack to days of silence, so the work is bounded too. */
    private static final long MOST_SECONDS = 4 * 3600;

    private static final long MOST_SAMPLES = 1L << 29;

    /** Reads to the end, which shows whether the sound is whole. */
    public static Summary of(Samples samples) {
        MelBands bands = new MelBands(samples.rate());
        long most = Math.min(MOST_SAMPLES, MOST_SECONDS * samples.rate() * samples.channels());
        long count = 0;
        double squares = 0;
        for (float[] block = samples.block(); block.length > 0; block = samples.block()) {
            count += block.length;
            if (count > most) {
                throw new FeluccaException(
                        SqlState.OVER_LIMIT,
                        "the audio is longer than " + most / samples.channels() / samples.rate()
                                + " seconds, the limit for one value. Read it in chunks with the audio connector.");
            }
            squares += sumOfSquares(block);
            bands.add(samples.mono(block));
        }
        if (count == 0) {
            throw Sounds.empty();
        }
        double loudness = Math.max(SILENCE_DB, 10 * Math.log10(squares / count));
        return new Summary(
                samples.rate(), samples.channels(), count / samples.channels(), loudness, new Signature(bands));
    }

    private static double sumOfSquares(float[] block) {
        double sum = 0;
        for (float sample : block) {
            Samples.checkSample(sample);
            sum += (double) sample * sample;
        }
        return sum;
    }

    public double seconds() {
        return (double) frames / rate;
    }
}
