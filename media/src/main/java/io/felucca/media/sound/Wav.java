package io.felucca.media.sound;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Writes interleaved samples as a WAV file. */
final class Wav {
    private static final int HEADER_BYTES = 44;
    private static final long MOST_BYTES = 1 << 30;

    private Wav() {}

    /** No more 16-bit samples than this fit in so many bytes. */
    static long mostSamples(long maxBytes) {
        return Math.min(maxBytes, MOST_BYTES) / 2;
    }

    /** Refuses a file with so many bytes of samples, if it would be over the limit. */
    static void checkSize(long sampleBytes, long maxBytes, String what, String remedy) {
        long limit = Math.min(maxBytes, MOST_BYTES);
        if (HEADER_BYTES + sampleBytes > limit) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    what + " would be over the limit of " + limit + " bytes. " + remedy
                            + (limit < MOST_BYTES ? ", or raise max_value_size." : "."));
        }
    }

    static byte[] write(float[] samples, int rate, int channels, Coding coding) {
        int length = samples.length * coding.bytes();
        ByteBuffer file =
                ByteBuffer.allocate(HEADER_BYTES + length + length % 2).order(ByteOrder.LITTLE_ENDIAN);
        file.put(ascii("RIFF"))
                .putInt(file.capacity() - 8)
                .put(ascii("WAVEfmt "))
                .putInt(16);
        file.putShort((short) coding.tag()).putShort((short) channels).putInt(rate);
        file.putInt(rate * channels * coding.bytes()).putShort((short) (channels * coding.bytes()));
        file.putShort((short) (8 * coding.bytes())).put(ascii("data")).putInt(length);
        for (float sample : samples) {
            coding.put(file, sample);
        }
        return file.array();
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
