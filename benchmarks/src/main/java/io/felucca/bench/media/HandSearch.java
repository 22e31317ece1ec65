package io.felucca.bench.media;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.opencv.calib3d.Calib3d;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.DMatch;
import org.opencv.core.KeyPoint;
import org.opencv.core.Mat;
import org.opencv.core.MatOfDMatch;
import org.opencv.core.MatOfKeyPoint;
import org.opencv.core.MatOfPoint2f;
import org.opencv.core.Point;
import org.opencv.features2d.BFMatcher;
import org.opencv.features2d.Feature2D;
import org.opencv.features2d.ORB;
import org.opencv.features2d.SIFT;
import org.opencv.imgproc.Imgproc;

/** Looks for an object in the textbook way, with as many keypoints as {@code OBJECT_SCORE} takes. */
final class HandSearch implements Predicate<Mat> {
    private static final int ENOUGH_PAIRS = 15;

    private final Feature2D detector;
    private final BFMatcher matcher;
    private final Mat none = new Mat();
    private final Mat grey = new Mat();
    private final Mat inliers = new Mat();
    private final MatOfKeyPoint found = new MatOfKeyPoint();
    private final Mat described = new Mat();
    private final KeyPoint[] objectPoints;
    private final Mat objectDescribed;

    HandSearch(Mat object, boolean fast) {
        detector = fast
                ? ORB.create(2000, 1.2f, 8, 31, 0, 2, ORB.HARRIS_SCORE, 31, 15)
                : SIFT.create(2500, 3, 0.04, 10, 1.6, CvType.CV_32F);
        matcher = BFMatcher.create(fast ? Core.NORM_HAMMING : Core.NORM_L2);
        objectPoints = describe(object);
        objectDescribed = described.clone();
    }

    private KeyPoint[] describe(Mat picture) {
        Imgproc.cvtColor(picture, grey, Imgproc.COLOR_BGR2GRAY);
        detector.detectAndCompute(grey, none, found, described);
        return found.toArray();
    }

    @Override
    public boolean test(Mat scene) {
        KeyPoint[] scenePoints = describe(scene);
        if (scenePoints.length < 2 || objectPoints.length == 0) {
            return false;
        }
        List<MatOfDMatch> matches = new ArrayList<>();
        matcher.knnMatch(objectDescribed, described, matches, 2);
        List<Point> from = new ArrayList<>();
        List<Point> to = new ArrayList<>();
        for (MatOfDMatch match : matches) {
            DMatch[] nearest = match.toArray();
            match.release();
            if (nearest[0].distance < 0.8 * nearest[1].distance) {
                from.add(objectPoints[nearest[0].queryIdx].pt);
                to.add(scenePoints[nearest[0].trainIdx].pt);
            }
        }
        if (from.size() < ENOUGH_PAIRS) {
            return false;
        }
        Mat view = Calib3d.findHomography(points(from), points(to), Calib3d.RANSAC, 4, inliers, 1000);
        return !view.empty() && Core.countNonZero(inliers) >= ENOUGH_PAIRS;
    }

    private static MatOfPoint2f points(List<Point> points) {
        return new MatOfPoint2f(points.toArray(Point[]::new));
    }
}
