package io.felucca.media.people;

import io.felucca.media.detect.Box;
import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Core;
import org.opencv.core.Mat;
import org.opencv.core.MatOfDouble;
import org.opencv.core.MatOfFloat;
import org.opencv.core.MatOfPoint;
import org.opencv.core.Point;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;
import org.opencv.objdetect.HOGDescriptor;

/**
 * One of the two linear classifiers of HOG features that are built into OpenCV. Each sees a person of one height, so
 * the picture is resized to suit it. Thread-safe, and made only once OpenCV is loaded.
 */
final class Template {
    /** Dalal and Triggs's. */
    static final Template INRIA = new Template(new HOGDescriptor(), HOGDescriptor.getDefaultPeopleDetector(), 96);

    /** Trained on other people, so it makes other mistakes. */
    static final Template DAIMLER = new Template(
            new HOGDescriptor(new Size(48, 96), new Size(16, 16), new Size(8, 8), new Size(8, 8), 9),
            HOGDescriptor.getDaimlerPeopleDetector(),
            76);

    /** A walker's width, for a height of 1. */
    private static final double WIDTH = 0.38;

    private static final int STRIDE = 8;

    /** Added around the picture, so that a person can stand at its edge. */
    private static final int BORDER = 24;

    private final HOGDescriptor descriptor;
    private final Size window;
    private final int personHeight;

    private Template(HOGDescriptor descriptor, MatOfFloat weights, int personHeight) {
        descriptor.setSVMDetector(weights);
        weights.release();
        this.descriptor = descriptor;
        this.window = descriptor.get_winSize();
        this.personHeight = personHeight;
    }

    /** Where the classifier's margin for a person of this height reaches a floor. Each box's score is its margin. */
    List<Box> scan(Mat grey, double height, double floor) {
        double scale = personHeight / height;
        Size size = new Size(Math.rint(grey.cols() * scale), Math.rint(grey.rows() * scale));
        if (size.width + 2 * BORDER < window.width || size.height + 2 * BORDER < window.height || size.width < 1) {
            return List.of();
        }
        try (Mats mats = new Mats()) {
            Mat resized = mats.empty();
            Mat framed = mats.empty();
            Imgproc.resize(grey, resized, size, 0, 0, scale < 0.5 ? Imgproc.INTER_AREA : Imgproc.INTER_LINEAR);
            Core.copyMakeBorder(resized, framed, BORDER, BORDER, BORDER, BORDER, Core.BORDER_REPLICATE);
            MatOfPoint corners = (MatOfPoint) mats.keep(new MatOfPoint());
            MatOfDouble margins = (MatOfDouble) mats.keep(new MatOfDouble());
            descriptor.detect(framed, corners, margins, floor, new Size(STRIDE, STRIDE));
            List<Box> hits = new ArrayList<>();
            Point[] places = corners.toArray();
            double[] scores = places.length == 0 ? new double[0] : margins.toArray();
            for (int i = 0; i < places.length; i++) {
                hits.add(Box.around(
                        (places[i].x - BORDER + window.width / 2) / scale,
                        (places[i].y - BORDER + window.height / 2) / scale,
                        WIDTH * height,
                        height,
                        scores[i]));
            }
            return hits;
        }
    }
}
