package io.felucca.media.image;

import io.felucca.api.Encoded;
import io.felucca.media.decode.Pixels;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Writes pixels as a PNG file, quickly rather than tightly. Equal pixels give equal bytes. */
final class Png {
    private static final byte[] SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    private static final byte RGB = 2;
    private static final byte RGBA = 6;
    private static final byte SUBTRACT_LEFT = 1;
    private static final int CHUNK_BYTES = 1 << 16;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private Png() {}

    /** The file, with the hash in a private chunk that other programs pass over. */
    static byte[] encode(Pixels pixels, int hash) {
        Png png = new Png();
        png.out.writeBytes(SIGNATURE);
        ByteBuffer header = ByteBuffer.allocate(13).putInt(pixels.width()).putInt(pixels.height());
        header.put((byte) 8).put(pixels.channels() == 4 ? RGBA : RGB);
        png.chunk("IHDR", header.array(), header.capacity());
        png.chunk(Encoded.Deferred.HASH_TAG, ByteBuffer.allocate(4).putInt(hash).array(), 4);
        png.rows(pixels);
        png.chunk("IEND", new byte[0], 0);
        return png.out.toByteArray();
    }

    /** No file of this size of picture is longer, even if it is noise. */
    static long lengthAtMost(int width, int height, int channels) {
        long raw = ((long) width * channels + 1) * height;
        return raw + raw / 512 + 256;
    }

    private void rows(Pixels pixels) {
        byte[] row = new byte[1 + pixels.width() * pixels.channels()];
        byte[] packed = new byte[CHUNK_BYTES];
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try {
            int filled = 0;
            for (int y = 0; !deflater.finished(); ) {
                if (deflater.needsInput() && y < pixels.height()) {
                    filter(pixels, y++, row);
                    deflater.setInput(row);
                    if (y == pixels.height()) {
                        deflater.finish();
                    }
                }
                filled += deflater.deflate(packed, filled, packed.length - filled);
                if (filled == packed.length || deflater.finished()) {
                    chunk("IDAT", packed, filled);
                    filled = 0;
                }
            }
        } finally {
            deflater.end();
        }
    }

    /** Puts red before blue, and takes from each sample the one on its left. */
    private static void filter(Pixels pixels, int y, byte[] row) {
        byte[] samples = pixels.samples();
        int channels = pixels.channels();
        int start = y * (row.length - 1);
        row[0] = SUBTRACT_LEFT;
        for (int channel = 0; channel < channels; channel++) {
            int from = start + (channel < 3 ? 2 - channel : channel);
            byte left = 0;
            for (int to = 1 + channel; to < row.length; to += channels, from += channels) {
                row[to] = (byte) (samples[from] - left);
                left = samples[from];
            }
        }
    }

    private void chunk(String type, byte[] data, int length) {
        byte[] name = type.getBytes(StandardCharsets.US_ASCII);
        CRC32 checksum = new CRC32();
        checksum.update(name);
        checksum.update(data, 0, length);
        out.writeBytes(ByteBuffer.allocate(8).putInt(length).put(name).array());
        out.write(data, 0, length);
        out.writeBytes(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
    }
}
