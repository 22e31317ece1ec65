package io.felucca.media.opencv;

import java.util.List;
import java.util.stream.IntStream;
import org.opencv.core.CvType;
import org.opencv.core.Mat;

/** One output of a {@link Network}, on the heap. */
public final class Tensor {
    private final List<Integer> shape;
    private final float[] values;

    Tensor(Mat mat, Mats mats) {
        shape = IntStream.range(0, mat.dims()).mapToObj(mat::size).toList();
        values = new float[Math.toIntExact(mat.total())];
        if (values.length > 0) {
            Mat floats = mats.empty();
            mat.convertTo(floats, CvType.CV_32F);
            mats.keep(floats.reshape(1, new int[] {1, values.length})).get(0, 0, values);
        }
    }

    public List<Integer> shape() {
        return shape;
    }

    /** The array itself. The last axis varies fastest. */
    public float[] values() {
        return values;
    }
}
