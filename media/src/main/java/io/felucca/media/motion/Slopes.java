package io.felucca.media.motion;

import io.felucca.media.opencv.Mats;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** How brightness changes at each pixel of a small grey frame, in levels per pixel. Even light adds nothing to it. */
final class Slopes {
    private static final double BLUR = 1;

    final int width;
    final int height;
    final float[] across;
    final float[] down;
    final float[] steepness;

    /** The mean and the greatest steepness. */
    final double mean;

    final double steepest;

    /** The mean brightness. */
    final double level;

    Slopes(Mat grey, Mats mats) {
        width = grey.cols();
        height = grey.rows();
        Mat smooth = mats.empty();
        grey.convertTo(smooth, CvType.CV_32F);
        Imgproc.GaussianBlur(smooth, smooth, new Size(5, 5), BLUR);
        Mat x = mats.empty();
        Mat y = mats.empty();
        Mat length = mats.empty();
        Imgproc.Sobel(smooth, x, CvType.CV_32F, 1, 0, 1, 0.5);
        Imgproc.Sobel(smooth, y, CvType.CV_32F, 0, 1, 1, 0.5);
        Core.magnitude(x, y, length);
        across = floats(x);
        down = floats(y);
        steepness = floats(length);
        level = Core.mean(grey).val[0];
        mean = Core.mean(length).val[0];
        steepest = Core.norm(length, Core.NORM_INF);
    }

    long bytes() {
        return 12L * steepness.length;
    }

    static float[] floats(Mat mat) {
        float[] values = new float[(int) mat.total()];
        mat.get(0, 0, values);
        return values;
    }
}
