package io.felucca.media.image;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.media.decode.Format;
import io.felucca.media.decode.Header;
import io.felucca.media.decode.Pixels;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/** An image that began as pixels. It stands for their PNG file, which is written only if somebody reads it. */
final class MadeImage implements Encoded.Deferred {
    private final Header header;
    private final int channels;
    private final int hash;
    private final long footprint;
    private final Supplier<Pixels> pixels;
    private final Cache.Slot<Bytes> file = Cache.PIXELS.slot(Bytes::length);

    MadeImage(Pixels first, long footprint, Supplier<Pixels> pixels) {
        CRC32C checksum = new CRC32C();
        checksum.update(first.samples());
        this.header = new Header(Format.PNG, first.width(), first.height(), Header.UPRIGHT);
        this.channels = first.channels();
        this.hash = 31 * (int) checksum.getValue() + first.width();
        this.footprint = footprint;
        this.pixels = pixels;
    }

    Header header() {
        return header;
    }

    Pixels pixels() {
        return pixels.get();
    }

    @Override
    public Bytes bytes() {
        return file.get(() -> Bytes.wrap(Png.encode(pixels(), hash)));
    }

    @Override
    public long lengthAtMost() {
        return Png.lengthAtMost(header.width(), header.height(), channels);
    }

    @Override
    public long footprint() {
        return footprint;
    }

    @Override
    public int hash() {
        return hash;
    }

    @Override
    public void digest(MessageDigest digest) {
        digest.update(ByteBuffer.allocate(8)
                .putInt(header.width())
                .putInt(header.height())
                .array());
        digest.update(pixels().samples());
    }

    @Override
    public boolean isSame(Encoded.Deferred other) {
        return other instanceof MadeImage that
                ? header.equals(that.header)
                        && Arrays.equals(pixels().samples(), that.pixels().samples())
                : bytes().equals(other.bytes());
    }
}
