package io.felucca.media.decode;

import io.felucca.media.opencv.Mats;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.util.Objects;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** An upright picture in OpenCV's layout: blue, green, red and perhaps alpha bytes, row by row. It never changes. */
public final class Pixels {
    /** What shows through transparency: near enough to paper, yet a white shape on nothing can still be seen. */
    private static final int BACKDROP = 235;

    private final int width;
    private final int height;
    private final int channels;
    private final byte[] samples;

    private Pixels(int width, int height, int channels, byte[] samples) {
        if (width <= 0 || height <= 0 || samples.length != (long) width * height * channels) {
            throw new IllegalArgumentException(samples.length + " samples for " + width + " x " + height + " pixels");
        }
        this.width = width;
        this.height = height;
        this.channels = channels;
        this.samples = samples;
    }

    /** Takes over an array of blue, green and red bytes, with no gaps between its rows. */
    public static Pixels ofBgr(int width, int height, byte[] bgr) {
        return new Pixels(width, height, 3, bgr);
    }

    /** Takes over an array of blue, green, red and alpha bytes. Alpha is dropped if nothing is transparent. */
    public static Pixels ofBgra(int width, int height, byte[] bgra) {
        Pixels pixels = new Pixels(width, height, 4, bgra);
        for (int at = 3; at < bgra.length; at += 4) {
            if (bgra[at] != -1) {
                return pixels;
            }
        }
        return ofBgr(width, height, pixels.bgr());
    }

    /** A copy of an 8-bit matrix: grey, BGR or BGRA. */
    public static Pixels of(Mat mat) {
        if (mat.channels() == 1) {
            try (Mats mats = new Mats()) {
                Mat colour = mats.empty();
                Imgproc.cvtColor(mat, colour, Imgproc.COLOR_GRAY2BGR);
                return of(colour);
            }
        }
        return mat.channels() == 3
                ? ofBgr(mat.cols(), mat.rows(), Mats.bytes(mat))
                : ofBgra(mat.cols(), mat.rows(), Mats.bytes(mat));
    }

    static Pixels of(BufferedImage image) {
        int width = image.getWidth();
        int height = image.getHeight();
        if (image.getType() == BufferedImage.TYPE_3BYTE_BGR) {
            return ofBgr(width, height, ((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        }
        int channels = image.getColorModel().hasAlpha() ? 4 : 3;
        byte[] samples = new byte[width * height * channels];
        int[] row = new int[width];
        int at = 0;
        for (int y = 0; y < height; y++) {
            readRow(image, y, row);
            for (int argb : row) {
                for (int channel = 0; channel < channels; channel++) {
                    samples[at++] = (byte) (argb >> (8 * channel));
                }
            }
        }
        return channels == 3 ? ofBgr(width, height, samples) : ofBgra(width, height, samples);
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

    /** 4 if any pixel is transparent, and otherwise 3. */
    public int channels() {
        return channels;
    }

    /** The array itself, for reading only. */
    public byte[] samples() {
        return samples;
    }

    /** The heap that this holds. */
    public long bytes() {
        return samples.length;
    }

    /** Three bytes for each pixel, for reading only. Transparent parts are light grey. */
    public byte[] bgr() {
        if (channels == 3) {
            return samples;
        }
        byte[] bgr = new byte[width * height * 3];
        for (int from = 0, to = 0; to < bgr.length; from += 4) {
            int alpha = samples[from + 3] & 0xFF;
            for (int channel = 0; channel < 3; channel++) {
                bgr[to++] = (byte) (((samples[from + channel] & 0xFF) * alpha + BACKDROP * (255 - alpha)) / 255);
            }
        }
        return bgr;
    }

    /** A BGR copy in native memory, which lasts until {@code mats} is closed. */
    public Mat colour(Mats mats) {
        return mats.of(height, width, 3, bgr());
    }

    /** A one-channel copy in native memory, which lasts until {@code mats} is closed. */
    public Mat grey(Mats mats) {
        Mat colour = colour(mats);
        Mat grey = mats.empty();
        Imgproc.cvtColor(colour, grey, Imgproc.COLOR_BGR2GRAY);
        colour.release();
        return grey;
    }

    /** The same, shrunk if need be so that neither side is longer than this. */
    public Mat grey(Mats mats, int longestSide) {
        Mat grey = grey(mats);
        double scale = (double) longestSide / Math.max(width, height);
        if (scale < 1) {
            Size size = new Size(Math.max(1, Math.rint(width * scale)), Math.max(1, Math.rint(height * scale)));
            Imgproc.resize(grey, grey, size, 0, 0, Imgproc.INTER_AREA);
        }
        return grey;
    }

    /** A copy of a rectangle that lies within the picture. */
    public Pixels crop(int x, int y, int across, int down) {
        Objects.checkFromIndexSize(x, across, width);
        Objects.checkFromIndexSize(y, down, height);
        int line = across * channels;
        byte[] part = new byte[line * down];
        for (int row = 0; row < down; row++) {
            System.arraycopy(samples, ((y + row) * width + x) * channels, part, row * line, line);
        }
        return channels == 3 ? ofBgr(across, down, part) : ofBgra(across, down, part);
    }

    /** The pixels that {@link Decoder#reduced} keeps of an upright file. */
    public Pixels reduced() {
        Sampling sampling = Sampling.reducing(width, height);
        if (sampling.equals(Sampling.ALL)) {
            return this;
        }
        int across = (width - 1) / sampling.across() + 1;
        int down = (height - 1) / sampling.down() + 1;
        byte[] kept = new byte[across * down * channels];
        int to = 0;
        for (int y = 0; y < height; y += sampling.down()) {
            for (int x = 0; x < width; x += sampling.across()) {
                for (int channel = 0; channel < channels; channel++) {
                    kept[to++] = samples[(y * width + x) * channels + channel];
                }
            }
        }
        return channels == 3 ? ofBgr(across, down, kept) : ofBgra(across, down, kept);
    }
}
