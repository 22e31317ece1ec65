package io.felucca.media.transform;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.decode.Pixels;
import io.felucca.media.opencv.Mats;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** Changes to one picture's pixels. Each keeps transparency. */
final class Painting {
    /** A wider blur is made on a smaller copy, so that its cost does not grow with its radius. */
    private static final double WIDEST_DIRECT_BLUR = 12;

    private Painting() {}

    static Pixels resize(Pixels pixels, int width, int height) {
        return pixels.width() == width && pixels.height() == height
                ? pixels
                : mixing(pixels, mat -> resize(mat, width, height));
    }

    /** A Gaussian blur, with the radius as its standard deviation. */
    static Pixels blur(Pixels pixels, double radius) {
        int width = pixels.width();
        int height = pixels.height();
        if (radius == 0) {
            return pixels;
        }
        double sigma = Math.min(radius, 2.0 * Math.max(width, height));
        double shrink = sigma > WIDEST_DIRECT_BLUR ? 2 * sigma / WIDEST_DIRECT_BLUR : 1;
        return mixing(pixels, mat -> {
            resize(mat, (int) Math.ceil(width / shrink), (int) Math.ceil(height / shrink));
            Imgproc.GaussianBlur(mat, mat, new Size(), sigma * mat.cols() / width, sigma * mat.rows() / height);
            resize(mat, width, height);
        });
    }

    /** Sets each pixel's three colours to its luma, by the weights of BT.601. */
    static Pixels grey(Pixels pixels) {
        byte[] samples = pixels.samples().clone();
        int channels = pixels.channels();
        for (int at = 0; at < samples.length; at += channels) {
            int weighted =
                    7471 * (samples[at] & 0xFF) + 38470 * (samples[at + 1] & 0xFF) + 19595 * (samples[at + 2] & 0xFF);
            byte luma = (byte) ((weighted + (1 << 15)) >> 16);
            samples[at] = luma;
            samples[at + 1] = luma;
            samples[at + 2] = luma;
        }
        return channels == 3
                ? Pixels.ofBgr(pixels.width(), pixels.height(), samples)
                : Pixels.ofBgra(pixels.width(), pixels.height(), samples);
    }

    /** Fails only the statement if a picture within the limits does not fit in the heap. */
    static Pixels withinMemory(Supplier<Pixels> maker) {
        try {
            return maker.get();
        } catch (OutOfMemoryError e) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT, "there is not enough memory to make an image this large", e);
        }
    }

    /** Averages along a side that shrinks, and interpolates along one that grows. */
    private static void resize(Mat mat, int width, int height) {
        if (width < mat.cols() || height < mat.rows()) {
            Size smaller = new Size(Math.min(width, mat.cols()), Math.min(height, mat.rows()));
            Imgproc.resize(mat, mat, smaller, 0, 0, Imgproc.INTER_AREA);
        }
        if (width > mat.cols() || height > mat.rows()) {
            Imgproc.resize(mat, mat, new Size(width, height), 0, 0, Imgproc.INTER_LINEAR);
        }
    }

    /** Applies a change that mixes neighbours. Colours are weighted by alpha, so that hidden ones do not bleed. */
    private static Pixels mixing(Pixels pixels, Consumer<Mat> change) {
        try (Mats mats = new Mats()) {
            Mat mat = mats.of(pixels.height(), pixels.width(), pixels.channels(), pixels.samples());
            if (pixels.channels() == 4) {
                Imgproc.cvtColor(mat, mat, Imgproc.COLOR_RGBA2mRGBA);
            }
            change.accept(mat);
            if (pixels.channels() == 4) {
                Imgproc.cvtColor(mat, mat, Imgproc.COLOR_mRGBA2RGBA);
            }
            return Pixels.of(mat);
        }
    }
}
