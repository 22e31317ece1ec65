package io.felucca.media.decode;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;

/** An opaque picture in the one layout that OpenCV is given: blue, green and red bytes, row by row. */
public final class Pixels {
    /** What shows through transparency: near enough to paper, yet a white shape on nothing can still be seen. */
    private static final int BACKDROP = 235;

    private final int width;
    private final int height;
    private final byte[] bgr;

    private Pixels(int width, int height, byte[] bgr) {
        this.width = width;
        this.height = height;
        this.bgr = bgr;
    }

    static Pixels of(BufferedImage image) {
        int width = image.getWidth();
        int height = image.getHeight();
        if (image.getType() == BufferedImage.TYPE_3BYTE_BGR) {
            return new Pixels(width, height, ((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        }
        byte[] bgr = new byte[width * height * 3];
        int[] row = new int[width];
        int at = 0;
        for (int y = 0; y < height; y++) {
            readRow(image, y, row);
            for (int argb : row) {
                int alpha = argb >>> 24;
                for (int shift = 0; shift <= 16; shift += 8) {
                    bgr[at++] = (byte) ((((argb >> shift) & 0xFF) * alpha + BACKDROP * (255 - alpha)) / 255);
                }
            }
        }
        return new Pixels(width, height, bgr);
    }

    /** Takes grey and RGB samples as they are: {@code getRGB} is slow, and brightens grey as if it were linear. */
    private static void readRow(BufferedImage image, int y, int[] argb) {
        ColorModel model = image.getColorModel();
        int space = model.getColorSpace().getType();
        if (!(model instanceof ComponentColorModel)
                || (space != ColorSpace.TYPE_GRAY && space != ColorSpace.TYPE_RGB)
                || model.getTransferType() > DataBuffer.TYPE_USHORT
                || model.isAlphaPremultiplied()) {
            image.getRGB(0, y, argb.length, 1, argb, 0, argb.length);
            return;
        }
        int bands = model.getNumComponents();
        int step = space == ColorSpace.TYPE_GRAY ? 0 : 1;
        int full = (1 << model.getComponentSize(0)) - 1;
        int[] samples = image.getRaster().getPixels(0, y, argb.length, 1, new int[argb.length * bands]);
        for (int i = 0; full != 255 && i < samples.length; i++) {
            samples[i] = Math.min(255, (samples[i] * 255 + full / 2) / full);
        }
        for (int x = 0; x < argb.length; x++) {
            int at = x * bands;
            int alpha = model.hasAlpha() ? samples[at + bands - 1] : 255;
            argb[x] = (alpha << 24) | (samples[at] << 16) | (samples[at + step] << 8) | samples[at + 2 * step];
        }
    }

    public int width() {
        return width;
    }

    public int height() {
        return height;
    }

    /** The array itself, for reading only. */
    public byte[] bgr() {
        return bgr;
    }
}
