package io.felucca.media.opencv;

import java.util.ArrayList;
import java.util.List;
import org.opencv.core.CvType;
import org.opencv.core.Mat;

/** The OpenCV matrices of one job. Closing it frees their native memory, which the collector cannot see. */
public final class Mats implements AutoCloseable {
    private final List<Mat> held = new ArrayList<>();

    /** Loads OpenCV if this is its first use. */
    public Mats() {
        NativeLibrary.load();
    }

    public Mat keep(Mat mat) {
        held.add(mat);
        return mat;
    }

    public Mat empty() {
        return keep(new Mat());
    }

    /** A copy of 8-bit samples, given row by row. */
    public Mat of(int rows, int columns, int channels, byte[] samples) {
        Mat mat = keep(new Mat(rows, columns, CvType.CV_8UC(channels)));
        mat.put(0, 0, samples);
        return mat;
    }

    /** The samples of an 8-bit matrix, row by row. */
    public static byte[] bytes(Mat mat) {
        byte[] samples = new byte[Math.toIntExact(mat.total() * mat.channels())];
        mat.get(0, 0, samples);
        return samples;
    }

    @Override
    public void close() {
        held.forEach(Mat::release);
    }
}
