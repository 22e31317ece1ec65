package io.felucca.media.sound;

/**
 * The sum of sounds that start together, at the highest of their rates, with the most channels, and as long as the
 * longest. A mono sound goes to every channel. A sum that would pass full scale is turned down as a whole.
 */
public final class Mix {
    /** A lower rate is raised by a sinc kernel with this many samples on each side, tapered by a Hann window. */
    private static final int REACH = 12;

    private static final int PHASES = 1024;
    private static final float[][] KERNELS = new float[PHASES + 1][2 * REACH];

    static {
        for (int phase = 0; phase <= PHASES; phase++) {
            for (int tap = 0; tap < 2 * REACH; tap++) {
                double x = Math.PI * (tap - REACH + 1 - (double) phase / PHASES);
                KERNELS[phase][tap] = (float) (x == 0 ? 1 : Math.sin(x) / x * (1 + Math.cos(x / REACH)) / 2);
            }
        }
    }

    private final int rate;
    private final int channels;
    private final float[] sum;

    /** Silence with room for both, if a WAV file of it would have at most so many bytes. */
    public Mix(Summary a, Summary b, long maxBytes) {
        rate = Math.max(a.rate(), b.rate());
        channels = Math.max(a.channels(), b.channels());
        long samples = (long) Math.max(frames(a), frames(b)) * channels;
        Wav.checkSize(samples * Coding.SIGNED_16.bytes(), maxBytes, "the mix", "Mix shorter sounds");
        sum = new float[(int) samples];
    }

    private int frames(Summary sound) {
        return (int) Math.min(Integer.MAX_VALUE, Math.round((double) sound.frames() * rate / sound.rate()));
    }

    /** Adds one of the two sounds. */
    public void add(Summary sound, Samples samples) {
        float[] source = samples.read((int) sound.frames());
        int frames = frames(sound);
        for (int frame = 0; frame < frames; frame++) {
            for (int channel = 0; channel < sound.channels(); channel++) {
                float sample = sound.rate() == rate
                        ? source[frame * sound.channels() + channel]
                        : between(sound, source, channel, frame);
                int end = sound.channels() == 1 ? channels : channel + 1;
                for (int target = channel; target < end; target++) {
                    sum[frame * channels + target] += sample;
                }
            }
        }
    }

    private float between(Summary sound, float[] source, int channel, int frame) {
        long ticks = (long) frame * sound.rate();
        int first = (int) (ticks / rate) - REACH + 1;
        float[] kernel = KERNELS[(int) ((ticks % rate * PHASES + rate / 2) / rate)];
        int end = (int) Math.min(kernel.length, sound.frames() - first);
        float sample = 0;
        for (int tap = Math.max(0, -first); tap < end; tap++) {
            sample += kernel[tap] * source[(first + tap) * sound.channels() + channel];
        }
        return sample;
    }

    /** Ends the mix, and gives it as a 16-bit WAV file. */
    public byte[] finish() {
        float peak = 1;
        for (float sample : sum) {
            peak = Math.max(peak, Math.abs(sample));
        }
        for (int i = 0; i < sum.length; i++) {
            sum[i] /= peak;
        }
        return Wav.write(sum, rate, channels, Coding.SIGNED_16);
    }
}
