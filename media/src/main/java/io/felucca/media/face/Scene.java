package io.felucca.media.face;

import io.felucca.media.decode.Pixels;
import io.felucca.media.detect.Box;
import io.felucca.media.opencv.Mats;
import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Core;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgproc.Imgproc;

/** A picture in native memory, from which patches are cut at any scale and angle. For one thread. */
final class Scene implements AutoCloseable {
    private final Mats mats = new Mats();
    private final int width;
    private final int height;

    /** Each is half the size of the one before, so that no patch has to skip pixels. */
    private final List<Mat> levels = new ArrayList<>();

    Scene(Pixels pixels) {
        width = pixels.width();
        height = pixels.height();
        levels.add(pixels.colour(mats));
    }

    Box bounds() {
        return new Box(0, 0, width, height, 0);
    }

    int longestSide() {
        return Math.max(width, height);
    }

    /** The whole picture in grey, at a scale. It lasts as long as {@code owner}. */
    Mat grey(double scale, Mats owner) {
        Mat grey = owner.empty();
        Imgproc.cvtColor(levels.get(0), grey, Imgproc.COLOR_BGR2GRAY);
        Size size = new Size(Math.max(1, Math.rint(width * scale)), Math.max(1, Math.rint(height * scale)));
        Imgproc.resize(grey, grey, size, 0, 0, scale < 1 ? Imgproc.INTER_AREA : Imgproc.INTER_LINEAR);
        return grey;
    }

    /** A square of the picture, upright, in BGR. Beyond the picture's edges, their pixels repeat. */
    Mat patch(Face square, int pixels, Mats owner) {
        double step = square.side() / pixels;
        Mat source = level(step);
        double across = (double) source.cols() / width;
        double down = (double) source.rows() / height;
        double cos = Math.cos(square.tilt()) * step;
        double sin = Math.sin(square.tilt()) * step;
        Face first = square.moved(0.5 / pixels - 0.5, 0.5 / pixels - 0.5);
        Mat toSource = owner.keep(new Mat(2, 3, CvType.CV_64F));
        toSource.put(0, 0, cos * across, -sin * across, first.x() * across - 0.5);
        toSource.put(1, 0, sin * down, cos * down, first.y() * down - 0.5);
        Mat patch = owner.empty();
        int flags = Imgproc.INTER_LINEAR | Imgproc.WARP_INVERSE_MAP;
        Imgproc.warpAffine(source, patch, toSource, new Size(pixels, pixels), flags, Core.BORDER_REPLICATE);
        return patch;
    }

    Mat greyPatch(Face square, int pixels, Mats owner) {
        Mat grey = owner.empty();
        Imgproc.cvtColor(patch(square, pixels, owner), grey, Imgproc.COLOR_BGR2GRAY);
        return grey;
    }

    /** The level whose pixels are nearest in size to this many of the picture's. OpenCV warps none over 32,766 wide. */
    private Mat level(double step) {
        int level = 0;
        for (double left = step; left > 1.6 || (longestSide() >> level) >= Short.MAX_VALUE - 1; left /= 2) {
            if (++level == levels.size()) {
                Mat larger = levels.get(level - 1);
                Mat half = mats.empty();
                Size size = new Size((larger.cols() + 1) >> 1, (larger.rows() + 1) >> 1);
                Imgproc.resize(larger, half, size, 0, 0, Imgproc.INTER_AREA);
                levels.add(half);
            }
        }
        return levels.get(level);
    }

    @Override
    public void close() {
        mats.close();
    }
}
