package io.felucca.media.keypoints;

import io.felucca.api.Encoded;
import io.felucca.media.decode.Pixels;
import io.felucca.media.image.Cache;
import io.felucca.media.image.Images;
import io.felucca.media.opencv.Mats;
import io.felucca.spi.Toolbox;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.KeyPoint;
import org.opencv.core.Mat;
import org.opencv.core.MatOfKeyPoint;
import org.opencv.core.Point;
import org.opencv.core.Size;
import org.opencv.features2d.Feature2D;
import org.opencv.features2d.ORB;
import org.opencv.features2d.SIFT;
import org.opencv.imgproc.Imgproc;

/** The distinctive spots of a picture, each with a description that survives turning and scaling. */
final class Keypoints {
    /** A picture is scaled until its longer side lies between these. */
    private static final int LONGEST_SIDE = 1280;

    private static final int SHORTEST_SIDE = 200;

    private static final int MOST_ORB = 1500;
    private static final int MOST_SIFT = 2500;

    /** ORB describes a patch of this size, and so would find nothing this near a picture's sides. */
    private static final int ORB_PATCH = 21;

    private static final Encoded.Derivation<Cache.Slot<Keypoints>> BY_ORB =
            image -> Cache.FEATURES.slot(Keypoints::bytes);
    private static final Encoded.Derivation<Cache.Slot<Keypoints>> BY_SIFT =
            image -> Cache.FEATURES.slot(Keypoints::bytes);

    private static final ThreadLocal<Feature2D> ORB_DETECTOR = ThreadLocal.withInitial(
            () -> ORB.create(MOST_ORB, 1.25f, 9, ORB_PATCH, 0, 2, ORB.HARRIS_SCORE, ORB_PATCH, 15));
    private static final ThreadLocal<Feature2D> SIFT_DETECTOR =
            ThreadLocal.withInitial(() -> SIFT.create(MOST_SIFT, 3, 0.04, 10, 1.6, CvType.CV_8U));

    private final Toolbox toolbox;

    /** x and y of each, in the scaled picture. */
    private final float[] places;

    private final byte[] descriptions;

    private Keypoints(Toolbox toolbox, Pixels pixels) {
        try (Mats mats = new Mats()) {
            Mat grey = scaled(pixels, mats);
            this.toolbox = toolbox;
            int margin = toolbox == Toolbox.FAST ? ORB_PATCH : 8;
            Mat padded = mats.empty();
            Core.copyMakeBorder(grey, padded, margin, margin, margin, margin, Core.BORDER_REPLICATE);
            MatOfKeyPoint found = new MatOfKeyPoint();
            mats.keep(found);
            Mat described = mats.empty();
            (toolbox == Toolbox.FAST ? ORB_DETECTOR : SIFT_DETECTOR)
                    .get()
                    .detectAndCompute(padded, mats.empty(), found, described);
            KeyPoint[] points = found.toArray();
            this.places = new float[2 * points.length];
            for (int i = 0; i < points.length; i++) {
                places[2 * i] = (float) points[i].pt.x - margin;
                places[2 * i + 1] = (float) points[i].pt.y - margin;
            }
            this.descriptions = points.length == 0 ? new byte[0] : Mats.bytes(described);
        }
    }

    static Keypoints of(Encoded image, Toolbox toolbox) {
        return image.get(toolbox == Toolbox.FAST ? BY_ORB : BY_SIFT)
                .get(() -> new Keypoints(toolbox, Images.pixels(image)));
    }

    /** The grey picture that keypoints' places refer to. */
    static Mat scaled(Pixels pixels, Mats mats) {
        Mat grey = pixels.grey(mats, LONGEST_SIDE);
        double scale = (double) SHORTEST_SIDE / Math.max(grey.cols(), grey.rows());
        if (scale > 1) {
            Size size = new Size(Math.rint(grey.cols() * scale), Math.rint(grey.rows() * scale));
            Imgproc.resize(grey, grey, size, 0, 0, Imgproc.INTER_CUBIC);
        }
        return grey;
    }

    private Keypoints(Toolbox toolbox, float[] places, byte[] descriptions) {
        this.toolbox = toolbox;
        this.places = places;
        this.descriptions = descriptions;
    }

    /** An even sample of these. An object with very many is found as surely by some of them, and sooner. */
    Keypoints thinned() {
        int kept = Math.min(count(), toolbox == Toolbox.FAST ? MOST_ORB / 2 : MOST_SIFT / 2);
        if (kept == count()) {
            return this;
        }
        int size = descriptions.length / count();
        Keypoints sample = new Keypoints(toolbox, new float[2 * kept], new byte[size * kept]);
        for (int to = 0; to < kept; to++) {
            int from = to * count() / kept;
            System.arraycopy(places, 2 * from, sample.places, 2 * to, 2);
            System.arraycopy(descriptions, size * from, sample.descriptions, size * to, size);
        }
        return sample;
    }

    int count() {
        return places.length / 2;
    }

    Point place(int index) {
        return new Point(places[2 * index], places[2 * index + 1]);
    }

    /** A row for each keypoint, to be compared by {@link #norm}. */
    Mat descriptions(Mats mats) {
        Mat rows = mats.of(count(), descriptions.length / count(), 1, descriptions);
        if (toolbox != Toolbox.FAST) {
            rows.convertTo(rows, CvType.CV_32F);
        }
        return rows;
    }

    int norm() {
        return toolbox == Toolbox.FAST ? Core.NORM_HAMMING : Core.NORM_L2;
    }

    private long bytes() {
        return 4L * places.length + descriptions.length;
    }
}
