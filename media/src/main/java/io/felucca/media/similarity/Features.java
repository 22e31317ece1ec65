package io.felucca.media.similarity;

import io.felucca.api.Encoded;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Images;
import io.felucca.media.opencv.Mats;
import io.felucca.spi.Toolbox;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/**
 * All that is kept of an image to compare it: about 3 KB, on the heap. Two images are similar if they show the same
 * kind of thing in the same places ({@link Texture}) or if one is a copy of the other ({@link Thumbnail}), and less so
 * as their colours differ ({@link Tint}).
 */
public final class Features {
    /** Standard deviations, in pixels of the square that both are made from. */
    private static final double TEXTURE_BLUR = 0.8;

    private static final double THUMBNAIL_BLUR = 1.8;

    private static final float LAYOUT_WEIGHT = 0.6f;

    private static final Encoded.Derivation<Features> OF_IMAGE = image -> of(Images.reduced(image));

    private final Texture texture;
    private final Thumbnail thumbnail;
    private final Tint tint;

    private Features(Texture texture, Thumbnail thumbnail, Tint tint) {
        this.texture = texture;
        this.thumbnail = thumbnail;
        this.tint = tint;
    }

    /** An image's features, which are computed once and kept with it. */
    public static Features of(Encoded image) {
        return image.get(OF_IMAGE);
    }

    public static Features of(Pixels pixels) {
        try (Mats mats = new Mats()) {
            Mat colour = mats.of(pixels.height(), pixels.width(), 3, pixels.bgr());
            Mat grey = mats.empty();
            Imgproc.cvtColor(colour, grey, Imgproc.COLOR_BGR2GRAY);
            Mat square = resize(mats, grey, Texture.SIDE);
            Mat cells = resize(mats, colour, Tint.SIDE);
            Imgproc.cvtColor(cells, cells, Imgproc.COLOR_BGR2YCrCb);
            Mat thumbnail = resize(mats, blur(mats, square, THUMBNAIL_BLUR), Thumbnail.SIDE);
            return new Features(
                    new Texture(Mats.bytes(blur(mats, square, TEXTURE_BLUR))),
                    new Thumbnail(Mats.bytes(thumbnail)),
                    new Tint(Mats.bytes(cells)));
        }
    }

    /** From 0 to 1, the same in either order, and exactly 1 for equal pixels. */
    public double similarity(Features other, Toolbox toolbox) {
        double likeness = (1 - texture.difference(other.texture)) * thumbnail.layoutAgreement(other.thumbnail);
        double difference = either(1 - likeness, thumbnail.difference(other.thumbnail, toolbox));
        double plainness = Math.min(thumbnail.plainness(), other.thumbnail.plainness());
        return (1 - difference) * (1 - tint.difference(other.tint, plainness));
    }

    float[] texturePoint() {
        return texture.point();
    }

    /** Texture, layout and colour end to end, at length 1. Texture is centred, or any two would point much the same way. */
    float[] vector() {
        float[] patterns = texture.point();
        float[] layout = thumbnail.layout();
        float[] colours = tint.colours();
        float[] vector = Arrays.copyOf(patterns, patterns.length + layout.length + colours.length);
        double mean = IntStream.range(0, patterns.length)
                .mapToDouble(i -> patterns[i])
                .average()
                .orElseThrow();
        for (int i = 0; i < patterns.length; i++) {
            vector[i] -= (float) mean;
        }
        for (int i = 0; i < layout.length; i++) {
            vector[patterns.length + i] = LAYOUT_WEIGHT * layout[i];
        }
        System.arraycopy(colours, 0, vector, patterns.length + layout.length, colours.length);
        double length = Math.sqrt(IntStream.range(0, vector.length)
                .mapToDouble(i -> vector[i] * vector[i])
                .sum());
        for (int i = 0; i < vector.length; i++) {
            vector[i] /= (float) length;
        }
        return vector;
    }

    /** Adds the odds of two kinds of likeness, so that the stronger one decides and the weaker adds little noise. */
    private static double either(double a, double b) {
        return a * b == 0 ? 0 : a * b / (a + b - a * b);
    }

    private static Mat resize(Mats mats, Mat image, int side) {
        Mat resized = mats.empty();
        boolean enlarging = Math.max(image.width(), image.height()) < side;
        Imgproc.resize(
                image, resized, new Size(side, side), 0, 0, enlarging ? Imgproc.INTER_LINEAR : Imgproc.INTER_AREA);
        return resized;
    }

    private static Mat blur(Mats mats, Mat image, double sigma) {
        Mat blurred = mats.empty();
        Imgproc.GaussianBlur(image, blurred, new Size(), sigma);
        return blurred;
    }
}
