package io.felucca.media.face;

import io.felucca.media.opencv.Mats;
import io.felucca.media.opencv.Network;
import java.util.List;
import java.util.function.Supplier;
import org.opencv.core.Mat;
import org.opencv.core.Scalar;
import org.opencv.core.Size;
import org.opencv.dnn.Dnn;

/** Describes a face by the 128 outputs of dlib's recognition network (King, 2017). */
final class ResNet implements Describer {
    private static final int PIXELS = 150;
    private static final Scalar MEAN_RGB = new Scalar(122.782, 117.001, 104.298);

    /** Less than dlib's own 0.6, which accepts too many strangers in grey pictures. */
    private static final double SAME_PERSON = 0.505;

    private final Supplier<Network> network;

    ResNet(Supplier<byte[]> onnx) {
        network = new Lazy<>(() -> new Network(onnx.get(), List.of(), true));
    }

    @Override
    public String name() {
        return "dlib ResNet";
    }

    @Override
    public float[] describe(Scene scene, Face face) {
        try (Mats mats = new Mats()) {
            Mat patch = scene.patch(face, PIXELS, mats);
            Mat input = mats.keep(Dnn.blobFromImage(patch, 1 / 256.0, new Size(), MEAN_RGB, true));
            return network.get().run(input).get(0).values();
        }
    }

    @Override
    public double similarity(double distance) {
        return 1 / (1 + Math.pow(distance / SAME_PERSON, 6));
    }
}
