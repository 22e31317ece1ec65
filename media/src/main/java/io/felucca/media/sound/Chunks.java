package io.felucca.media.sound;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Cuts a sound file of any length into WAV files. Each cut is at the frame nearest to its time, so none drifts. */
public final class Chunks implements AutoCloseable {
    private final Samples samples;
    private final double framesEach;
    private final long maxBytes;
    private long count;
    private long frames;

    /** Opens a file, whose path has been resolved. */
    public Chunks(Path file, double seconds, long maxBytes) {
        this.samples = Sounds.open(file);
        this.framesEach = Math.max(1, seconds * samples.rate());
        this.maxBytes = maxBytes;
    }

    /** The next chunk, or null at the end. The last may be shorter. */
    public byte @Nullable [] next() {
        long wanted = Math.round(++count * framesEach) - frames;
        int channels = samples.channels();
        float[] chunk = samples.read((int) Math.min(wanted, Wav.mostSamples(maxBytes) / channels + 1));
        if (chunk.length == 0) {
            if (frames == 0) {
                throw Sounds.empty();
            }
            return null;
        }
        Coding coding = isSixteenBit(chunk) ? Coding.SIGNED_16 : Coding.SIGNED_24;
        Wav.checkSize((long) chunk.length * coding.bytes(), maxBytes, "a chunk", "Choose shorter chunks");
        frames += chunk.length / channels;
        return Wav.write(chunk, samples.rate(), channels, coding);
    }

    private static boolean isSixteenBit(float[] chunk) {
        boolean exact = true;
        for (float sample : chunk) {
            Samples.checkSample(sample);
            exact &= sample * 0x1p15f == Math.rint(sample * 0x1p15f);
        }
        return exact;
    }

    /** The length of the chunks so far. */
    public double seconds() {
        return (double) frames / samples.rate();
    }

    @Override
    public void close() {
        samples.close();
    }
}
