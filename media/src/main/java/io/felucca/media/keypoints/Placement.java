package io.felucca.media.keypoints;

import io.felucca.media.decode.Pixels;
import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.opencv.calib3d.Calib3d;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.MatOfPoint2f;
import org.opencv.core.Point;
import org.opencv.core.Scalar;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** Where a flat object lies in a scene: the view of it that most pairs of like keypoints agree on. */
final class Placement {
    /** A keypoint's nearest match counts only if it is this much nearer than the next (Lowe 2004). */
    private static final double RATIO = 0.8;

    /** In pixels of the scene. */
    private static final double TOLERANCE = 4;

    /** Any four pairs fit some view, so fewer than this say nothing. */
    private static final int FEWEST_PAIRS = 5;

    /** No view shrinks or enlarges the object more than this, or squeezes it more than {@link #MOST_SQUEEZE} to 1. */
    private static final double MOST_SCALE = 12;

    private static final double MOST_SQUEEZE = 4;

    /** The longer side of the pictures whose edges are compared. */
    private static final double COMPARED_SIDE = 64;

    /** From the object to the scene, row by row. */
    private final double[] homography;

    private final int support;
    private final double scale;

    private record Pair(Point inObject, Point inScene, float distance) {}

    private Placement(double[] homography, int support, double scale) {
        this.homography = homography;
        this.support = support;
        this.scale = scale;
    }

    /** The best view that a camera could have, if there is one. */
    static Optional<Placement> find(Keypoints scene, Keypoints object) {
        if (Math.min(scene.count(), object.count()) < FEWEST_PAIRS) {
            return Optional.empty();
        }
        try (Mats mats = new Mats()) {
            List<Pair> pairs = pairs(scene, object, mats);
            if (pairs.size() < FEWEST_PAIRS) {
                return Optional.empty();
            }
            MatOfPoint2f from =
                    new MatOfPoint2f(pairs.stream().map(Pair::inObject).toArray(Point[]::new));
            MatOfPoint2f to = new MatOfPoint2f(pairs.stream().map(Pair::inScene).toArray(Point[]::new));
            mats.keep(from);
            mats.keep(to);
            // With few true pairs among many, only the simpler model is found in time.
            Mat turned = mats.keep(Calib3d.estimateAffinePartial2D(from, to, mats.empty(), Calib3d.RANSAC, TOLERANCE));
            Mat tilted = mats.keep(Calib3d.findHomography(from, to, Calib3d.RANSAC, TOLERANCE, mats.empty(), 1000));
            Optional<Placement> simple = judge(turned, pairs);
            Optional<Placement> general = judge(tilted, pairs);
            int toBeat = simple.map(placement -> placement.support + 2).orElse(0);
            return general.filter(placement -> placement.support > toBeat).or(() -> simple);
        }
    }

    /** Like keypoints, best first, with no spot of either picture used twice. */
    private static List<Pair> pairs(Keypoints scene, Keypoints object, Mats mats) {
        Mat distanceMat = mats.empty();
        Mat nearestMat = mats.empty();
        Core.batchDistance(
                object.descriptions(mats), scene.descriptions(mats), distanceMat, -1, nearestMat, scene.norm(), 2);
        distanceMat.convertTo(distanceMat, CvType.CV_32F);
        float[] distances = new float[2 * object.count()];
        int[] nearest = new int[distances.length];
        distanceMat.get(0, 0, distances);
        nearestMat.get(0, 0, nearest);
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < object.count(); i++) {
            Point first = scene.place(nearest[2 * i]);
            Point second = scene.place(nearest[2 * i + 1]);
            // One spot is often found at two scales, and is no rival to itself.
            boolean oneSpot = Math.hypot(first.x - second.x, first.y - second.y) < TOLERANCE;
            if (oneSpot || distances[2 * i] < RATIO * distances[2 * i + 1]) {
                pairs.add(new Pair(object.place(i), first, distances[2 * i]));
            }
        }
        pairs.sort(Comparator.comparingDouble(Pair::distance));
        Set<Long> inObject = new HashSet<>();
        Set<Long> inScene = new HashSet<>();
        pairs.removeIf(pair -> !inObject.add(spot(pair.inObject())) || !inScene.add(spot(pair.inScene())));
        return pairs;
    }

    private static long spot(Point point) {
        return (Math.round(point.x / TOLERANCE) << 32) + Math.round(point.y / TOLERANCE);
    }

    /** Counts the pairs that a view fits, at places where it neither mirrors nor crushes the object. */
    private static Optional<Placement> judge(Mat view, List<Pair> pairs) {
        if (view.empty()) {
            return Optional.empty();
        }
        double[] given = new double[(int) view.total()];
        view.get(0, 0, given);
        double[] h = {0, 0, 0, 0, 0, 0, 0, 0, 1};
        System.arraycopy(given, 0, h, 0, given.length);
        int support = 0;
        double scales = 0;
        for (Pair pair : pairs) {
            Point p = pair.inObject();
            double w = h[6] * p.x + h[7] * p.y + h[8];
            double x = (h[0] * p.x + h[1] * p.y + h[2]) / w;
            double y = (h[3] * p.x + h[4] * p.y + h[5]) / w;
            double xx = (h[0] - x * h[6]) / w;
            double xy = (h[1] - x * h[7]) / w;
            double yx = (h[3] - y * h[6]) / w;
            double yy = (h[4] - y * h[7]) / w;
            double area = xx * yy - xy * yx;
            // The sum of the squares is the area times (squeeze + 1 / squeeze).
            if (Math.hypot(x - pair.inScene().x, y - pair.inScene().y) <= TOLERANCE
                    && area > 1 / (MOST_SCALE * MOST_SCALE)
                    && area < MOST_SCALE * MOST_SCALE
                    && xx * xx + xy * xy + yx * yx + yy * yy < area * (MOST_SQUEEZE + 1 / MOST_SQUEEZE)) {
                support++;
                scales += Math.sqrt(area);
            }
        }
        return support < FEWEST_PAIRS ? Optional.empty() : Optional.of(new Placement(h, support, scales / support));
    }

    /** How many separate spots agree on this view. */
    int support() {
        return support;
    }

    /** How well the object's edges correlate with those of the scene at this place, from -1 to 1. */
    double correlation(Pixels scene, Pixels object) {
        try (Mats mats = new Mats()) {
            Mat wanted = Keypoints.scaled(object, mats);
            Mat view = mats.keep(new Mat(3, 3, CvType.CV_64F));
            view.put(0, 0, homography);
            Mat seen = mats.empty();
            Imgproc.warpPerspective(
                    Keypoints.scaled(scene, mats),
                    seen,
                    view,
                    wanted.size(),
                    Imgproc.INTER_LINEAR | Imgproc.WARP_INVERSE_MAP,
                    Core.BORDER_REPLICATE,
                    Scalar.all(0));
            double shrink = Math.min(scale, COMPARED_SIDE / Math.max(wanted.cols(), wanted.rows()));
            Mat a = edges(wanted, shrink, mats);
            Mat b = edges(seen, shrink, mats);
            return a.dot(b) / Math.sqrt((a.dot(a) + 1) * (b.dot(b) + 1));
        }
    }

    private static Mat edges(Mat grey, double shrink, Mats mats) {
        Mat small = mats.empty();
        Size size = new Size(Math.ceil(grey.cols() * shrink), Math.ceil(grey.rows() * shrink));
        Imgproc.resize(grey, small, size, 0, 0, Imgproc.INTER_AREA);
        Mat across = mats.empty();
        Mat down = mats.empty();
        Imgproc.Sobel(small, across, CvType.CV_32F, 1, 0);
        Imgproc.Sobel(small, down, CvType.CV_32F, 0, 1);
        across.push_back(down);
        return across;
    }
}
