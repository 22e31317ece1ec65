package io.felucca.media.decode;

import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;

/** Reads the Netpbm formats, P1 to P6. The JDK has no reader for them, and OpenCV's prints its errors. */
final class Pnm {
    private final byte[] bytes;
    private final boolean binary;
    private final boolean bitmap;
    private final int channels;
    private final int width;
    private final int height;
    private final int white;
    private int at = 2;

    Pnm(byte[] bytes) {
        int kind = bytes[1] - '0';
        this.bytes = bytes;
        this.binary = kind > 3;
        this.bitmap = kind % 3 == 1;
        this.channels = kind % 3 == 0 ? 3 : 1;
        this.width = number();
        this.height = number();
        this.white = bitmap ? 1 : number();
        if (white < 1 || white > 0xFFFF) {
            throw Format.PNM.corrupt("its largest value is given as " + white);
        }
        at++;
    }

    Header header() {
        return new Header(Format.PNM, width, height, Header.UPRIGHT);
    }

    BufferedImage decode(Sampling sampling) {
        if (header().pixels() * channels / (bitmap ? 8 : 1) > bytes.length - at) {
            throw Format.PNM.truncated();
        }
        BufferedImage image = new BufferedImage(
                sampling.width(header()),
                sampling.height(header()),
                channels == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_3BYTE_BGR);
        WritableRaster raster = image.getRaster();
        int[] row = new int[image.getWidth() * channels];
        for (int y = 0; y < height; y++) {
            int kept = 0;
            for (int x = 0; x < width; x++) {
                for (int channel = 0; channel < channels; channel++) {
                    int sample = bitmap ? 255 * (1 - bit(x)) : (Math.min(sample(), white) * 255 + white / 2) / white;
                    if (x % sampling.across() == 0) {
                        row[kept++] = sample;
                    }
                }
            }
            if (y % sampling.down() == 0) {
                raster.setPixels(0, y / sampling.down(), image.getWidth(), 1, row);
            }
        }
        return image;
    }

    private int sample() {
        if (!binary) {
            return number();
        }
        return white > 0xFF ? (next() << 8) | next() : next();
    }

    private int bit(int x) {
        if (!binary) {
            skipToDigit();
            return next() == '0' ? 0 : 1;
        }
        int bit = (peek() >> (7 - x % 8)) & 1;
        if (x % 8 == 7 || x == width - 1) {
            at++;
        }
        return bit;
    }

    private int number() {
        skipToDigit();
        long value = 0;
        while (at < bytes.length && isDigit(bytes[at])) {
            value = Math.min(Integer.MAX_VALUE, value * 10 + next() - '0');
        }
        return (int) value;
    }

    private void skipToDigit() {
        boolean inComment = false;
        while (inComment || !isDigit(peek())) {
            int c = next();
            inComment = c == '#' || (inComment && c != '\n' && c != '\r');
            if (!inComment && !Character.isWhitespace(c)) {
                throw Format.PNM.corrupt("a number is missing at byte " + at);
            }
        }
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private int peek() {
        if (at >= bytes.length) {
            throw Format.PNM.truncated();
        }
        return bytes[at] & 0xFF;
    }

    private int next() {
        int value = peek();
        at++;
        return value;
    }
}
