package io.felucca.media.sound;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Reads a WAV file of integer or floating-point samples, which needs no native library. */
final class WavReader implements Samples {
    private static final int EXTENSIBLE = 0xfffe;
    private static final int LONGEST_FORMAT = 40;

    /** A recorder that writes to a pipe cannot go back to fill in the length, and leaves 0 or one from here up. */
    private static final long UNKNOWN_LENGTH = 0x7fff_0000L;

    private final InputStream input;
    private final Coding coding;
    private final int rate;
    private final int channels;
    private long framesLeft;

    private WavReader(InputStream input, Coding coding, int rate, int channels, long bytes) {
        this.input = input;
        this.coding = coding;
        this.rate = rate;
        this.channels = channels;
        this.framesLeft = bytes / ((long) coding.bytes() * channels);
    }

    /**
     * Reads up to the first sample.
     *
     * @return null if this is not a WAV file, or is a compressed one
     */
    static @Nullable WavReader open(InputStream input, long length) throws IOException {
        if (!new String(input.readNBytes(12), StandardCharsets.ISO_8859_1).matches("(?s)RIFF....WAVE")) {
            return null;
        }
        ByteBuffer format = null;
        for (long left = length - 12; ; ) {
            ByteBuffer header = take(input, 8);
            String name = StandardCharsets.ISO_8859_1.decode(header.slice(0, 4)).toString();
            long size = Integer.toUnsignedLong(header.getInt(4));
            left -= 8;
            if (name.equals("data")) {
                boolean unknown = size == 0 || (size >= UNKNOWN_LENGTH && size > left);
                if (size > left && !unknown) {
                    throw cutShort();
                }
                return start(input, format, unknown ? left : size);
            }
            long padded = size + size % 2;
            if (padded > left) {
                throw cutShort();
            }
            int wanted = 0;
            if (name.equals("fmt ")) {
                wanted = (int) Math.min(size, LONGEST_FORMAT);
                format = take(input, wanted);
            }
            input.skipNBytes(padded - wanted);
            left -= padded;
        }
    }

    private static @Nullable WavReader start(InputStream input, @Nullable ByteBuffer format, long bytes) {
        if (format == null || format.limit() < 16) {
            throw new FeluccaException(SqlState.BAD_DATA, "the WAV audio is corrupt: it does not give its format");
        }
        int tag = format.getChar(format.getChar(0) == EXTENSIBLE && format.limit() == LONGEST_FORMAT ? 24 : 0);
        int channels = format.getChar(2);
        long rate = Integer.toUnsignedLong(format.getInt(4));
        Samples.checkLayout(rate, channels);
        Coding coding = Coding.of(tag, (format.getChar(14) + 7) / 8);
        return coding == null || format.getChar(12) != coding.bytes() * channels
                ? null
                : new WavReader(input, coding, (int) rate, channels, bytes);
    }

    private static ByteBuffer take(InputStream input, int length) throws IOException {
        byte[] bytes = input.readNBytes(length);
        if (bytes.length < length) {
            throw cutShort();
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static FeluccaException cutShort() {
        return new FeluccaException(SqlState.BAD_DATA, "the WAV audio is cut short");
    }

    @Override
    public int rate() {
        return rate;
    }

    @Override
    public int channels() {
        return channels;
    }

    @Override
    public float[] read(int frames) {
        int count = (int) Math.min(frames, framesLeft);
        framesLeft -= count;
        float[] samples = new float[count * channels];
        try {
            for (int at = 0; at < samples.length; ) {
                ByteBuffer data = take(input, Math.min(samples.length - at, 1 << 14) * coding.bytes());
                while (data.hasRemaining()) {
                    samples[at++] = coding.get(data);
                }
            }
        } catch (IOException e) {
            throw Sounds.unreadable(e);
        }
        return samples;
    }

    @Override
    public void close() {
        try {
            input.close();
        } catch (IOException e) {
            throw Sounds.unreadable(e);
        }
    }
}
