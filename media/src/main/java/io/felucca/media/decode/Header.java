package io.felucca.media.decode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * What an image's first bytes say about it. Reading it decodes no pixels, so it is safe whatever size it claims.
 *
 * @param width as stored, before the orientation is applied
 * @param orientation EXIF's number, from 1 (upright) to 8
 */
public record Header(Format format, int width, int height, int orientation) {
    public static final int UPRIGHT = 1;

    private static final int START_OF_SCAN = 0xDA;
    private static final int EXIF_SEGMENT = 0xE1;

    public static Header read(byte[] bytes) {
        Format format = Format.of(bytes);
        ByteBuffer data = ByteBuffer.wrap(bytes);
        Header header;
        try {
            header = switch (format) {
                case PNG -> png(data);
                case JPEG -> jpeg(data);
                case GIF -> gif(data.order(ByteOrder.LITTLE_ENDIAN));
                case BMP -> bmp(data.order(ByteOrder.LITTLE_ENDIAN));
                case TIFF -> tiff(new TiffTags(data));
                case WEBP -> webp(data.order(ByteOrder.LITTLE_ENDIAN));
                case PNM -> new Pnm(bytes).header();
            };
        } catch (IndexOutOfBoundsException e) {
            throw format.truncated();
        }
        if (header.width <= 0 || header.height <= 0) {
            throw format.corrupt("its size is given as " + header.width + " x " + header.height);
        }
        return header;
    }

    public long pixels() {
        return (long) width * height;
    }

    public int uprightWidth() {
        return isSideways() ? height : width;
    }

    public int uprightHeight() {
        return isSideways() ? width : height;
    }

    boolean isSideways() {
        return orientation >= 5;
    }

    private static Header png(ByteBuffer data) {
        if (!text(data, 12).equals("IHDR")) {
            throw Format.PNG.corrupt("it has no header");
        }
        return new Header(Format.PNG, data.getInt(16), data.getInt(20), UPRIGHT);
    }

    private static Header jpeg(ByteBuffer data) {
        int orientation = UPRIGHT;
        int at = 2;
        while (true) {
            // Decoders pass over fill and stray bytes between segments.
            while (data.get(at) != -1 || data.get(at + 1) == -1 || data.get(at + 1) == 0) {
                at++;
            }
            int marker = data.get(at + 1) & 0xFF;
            int length = data.getChar(at + 2);
            if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
                return new Header(Format.JPEG, data.getChar(at + 7), data.getChar(at + 5), orientation);
            } else if (marker == START_OF_SCAN) {
                throw Format.JPEG.corrupt("it does not give its size");
            } else if (marker == EXIF_SEGMENT
                    && length > 8
                    && text(data, at + 4).equals("Exif")) {
                orientation = new TiffTags(data.slice(at + 10, length - 8)).orientation();
            }
            at += 2 + length;
        }
    }

    /** The size of the first frame, which is the one that is decoded. */
    private static Header gif(ByteBuffer data) {
        int flags = data.get(10);
        int at = 13 + (flags < 0 ? 6 << (flags & 7) : 0);
        while (data.get(at) == '!') {
            at += 2;
            while (data.get(at) != 0) {
                at += 1 + (data.get(at) & 0xFF);
            }
            at++;
        }
        if (data.get(at) != ',') {
            throw Format.GIF.corrupt("it has no frame");
        }
        return new Header(Format.GIF, data.getChar(at + 5), data.getChar(at + 7), UPRIGHT);
    }

    private static Header bmp(ByteBuffer data) {
        return switch (data.getInt(14)) {
            case 12 -> new Header(Format.BMP, data.getChar(18), data.getChar(20), UPRIGHT);
            case 40, 52, 56, 64, 108, 124 ->
                new Header(Format.BMP, data.getInt(18), Math.abs(data.getInt(22)), UPRIGHT);
            default -> throw Format.BMP.corrupt("it has no header");
        };
    }

    private static Header tiff(TiffTags tags) {
        return new Header(Format.TIFF, tags.width(), tags.height(), tags.orientation());
    }

    private static Header webp(ByteBuffer data) {
        return switch (text(data, 12)) {
            case "VP8 " -> new Header(Format.WEBP, data.getChar(26) & 0x3FFF, data.getChar(28) & 0x3FFF, UPRIGHT);
            case "VP8L" ->
                new Header(
                        Format.WEBP, 1 + (data.getInt(21) & 0x3FFF), 1 + ((data.getInt(21) >> 14) & 0x3FFF), UPRIGHT);
            case "VP8X" -> new Header(Format.WEBP, 1 + (data.getInt(23) >>> 8), 1 + (data.getInt(26) >>> 8), UPRIGHT);
            default -> throw Format.WEBP.corrupt("it has no header");
        };
    }

    /** Four letters. */
    static String text(ByteBuffer data, int at) {
        byte[] letters = new byte[4];
        data.get(at, letters);
        return new String(letters, StandardCharsets.ISO_8859_1);
    }
}
