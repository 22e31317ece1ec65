package io.felucca.media.decode;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * Decodes an image and turns it upright.
 *
 * <p>The JDK's readers are used wherever they can be. OpenCV's accept a JPEG that is cut short, print their complaints
 * to standard error, and must hold every pixel at once.
 */
public final class Decoder {
    private Decoder() {}

    public static BufferedImage whole(byte[] bytes, Header header) {
        return decode(bytes, header, Sampling.ALL);
    }

    /** Reads the entire image, but keeps only an even sample of a large one's pixels. */
    public static Pixels reduced(byte[] bytes, Header header) {
        return Pixels.of(decode(bytes, header, Sampling.reducing(header.width(), header.height())));
    }

    public static Pixels pixels(byte[] bytes, Header header) {
        try {
            return Pixels.of(whole(bytes, header));
        } catch (OutOfMemoryError e) {
            throw tooLarge(header, e);
        }
    }

    private static BufferedImage decode(byte[] bytes, Header header, Sampling sampling) {
        if (header.format() == Format.PNG) {
            verifyChunks(bytes);
        }
        try {
            BufferedImage stored = switch (header.format()) {
                case PNM -> new Pnm(bytes).decode(sampling);
                case WEBP -> OpenCvReader.webp(bytes, header, sampling);
                case TIFF -> tiff(bytes, header, sampling);
                case PNG, JPEG, GIF, BMP -> JdkReader.read(bytes, header, sampling);
            };
            return header.orientation() == Header.UPRIGHT ? stored : upright(stored, header);
        } catch (IndexOutOfBoundsException e) {
            throw header.format().truncated();
        } catch (OutOfMemoryError e) {
            throw tooLarge(header, e);
        }
    }

    private static FeluccaException tooLarge(Header header, OutOfMemoryError e) {
        return new FeluccaException(
                SqlState.OVER_LIMIT,
                "there is not enough memory to decode this image of " + header.width() + " x " + header.height()
                        + " pixels",
                e);
    }

    /** Where only OpenCV can give the pixels, the JDK first unpacks the raw samples, to show that they are all there. */
    private static BufferedImage tiff(byte[] bytes, Header header, Sampling sampling) {
        TiffTags tags = new TiffTags(ByteBuffer.wrap(bytes));
        if (!tags.hasWideDifferences()) {
            return JdkReader.read(bytes, header, sampling);
        }
        JdkReader.read(tags.withDefault(TiffTags.PREDICTOR), header, sampling);
        return OpenCvReader.sound(tags.withDefault(TiffTags.ORIENTATION), header, sampling);
    }

    /** The JDK ignores a PNG's checksums, and stops reading at the last pixel. */
    private static void verifyChunks(byte[] png) {
        ByteBuffer data = ByteBuffer.wrap(png);
        int at = 8;
        String type = "";
        while (!type.equals("IEND")) {
            int room = png.length - at - 12;
            if (room < 0 || Integer.compareUnsigned(data.getInt(at), room) > 0) {
                throw Format.PNG.truncated();
            }
            int length = data.getInt(at);
            type = Header.text(data, at + 4);
            CRC32 checksum = new CRC32();
            checksum.update(png, at + 4, 4 + length);
            if ((int) checksum.getValue() != data.getInt(at + 8 + length)) {
                throw Format.PNG.corrupt("the checksum of the chunk at byte " + at + " is wrong");
            }
            at += 12 + length;
        }
    }

    private static BufferedImage upright(BufferedImage stored, Header header) {
        boolean sideways = header.isSideways();
        int width = sideways ? stored.getHeight() : stored.getWidth();
        int height = sideways ? stored.getWidth() : stored.getHeight();
        int turn = (header.orientation() - 1) % 4;
        boolean mirrorAcross = turn == 1 || turn == 2;
        boolean mirrorDown = turn == 2 || turn == 3;
        Raster from = stored.getRaster();
        WritableRaster to = from.createCompatibleWritableRaster(width, height);
        Object pixel = null;
        for (int y = 0; y < height; y++) {
            int v = mirrorDown ? height - 1 - y : y;
            for (int x = 0; x < width; x++) {
                int u = mirrorAcross ? width - 1 - x : x;
                pixel = from.getDataElements(sideways ? v : u, sideways ? u : v, pixel);
                to.setDataElements(x, y, pixel);
            }
        }
        return new BufferedImage(stored.getColorModel(), to, stored.isAlphaPremultiplied(), null);
    }
}
