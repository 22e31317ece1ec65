package io.felucca.media.model;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.decode.Pixels;
import io.felucca.media.model.Decoding.Found;
import io.felucca.media.onnx.OnnxFile;
import io.felucca.media.opencv.Mats;
import io.felucca.media.opencv.Network;
import io.felucca.media.opencv.Tensor;
import io.felucca.value.Texts;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.opencv.core.Mat;

/** A user's network, with the steps before and after it. Thread-safe. It travels as its file and options. */
final class OnnxModel implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_REASON = 400;
    private static final int TEST_SIDE = 64;

    private final transient Definition definition;
    private final transient Input input;
    private final transient Network network;
    private final transient Optional<Decoding> decoding;

    /**
     * Checks a network, and runs it on a test picture to see its outputs.
     *
     * @param trial is given the file and the input's shape before OpenCV is, and throws if the file is unsafe
     */
    OnnxModel(Bytes bytes, Map<String, String> given, BiConsumer<byte[], int[]> trial) {
        definition = new Definition(bytes, Map.copyOf(given));
        ModelOptions options = new ModelOptions(given);
        OnnxFile file = OnnxFile.read(bytes.array());
        input = new Input(file, options);
        List<String> outputs = options.has("output") ? options.list("output") : file.outputs();
        if (!file.outputs().containsAll(outputs)) {
            throw options.bad(
                    "output",
                    "among the network's outputs, "
                            + Texts.shorten(file.outputs().toString(), LONGEST_REASON));
        }
        trial.accept(bytes.array(), input.shape());
        // OpenCV merges the layers of some networks wrongly, and says nothing.
        network = new Network(bytes.array(), outputs, false);
        decoding = Decoding.of(input, outputs, outputs(testPicture()), file.metadata(), options);
    }

    private static Pixels testPicture() {
        byte[] samples = new byte[TEST_SIDE * TEST_SIDE * 3];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (byte) (i / 48 + 80 * (i % 3));
        }
        return Pixels.ofBgr(TEST_SIDE, TEST_SIDE, samples);
    }

    boolean detects() {
        return decoding.isPresent();
    }

    /** All numbers of the first output. */
    float[] embed(Pixels picture) {
        return outputs(picture).get(0).values();
    }

    /** In the picture's pixels, the best first. */
    List<Found> detect(Pixels picture) {
        return decoding.orElseThrow().decode(outputs(picture)).stream()
                .map(found -> new Found(input.inPicture(found.box(), picture), found.label()))
                .toList();
    }

    String embedderMethod() {
        return "ONNX network at " + input.width() + "x" + input.height();
    }

    String detectorMethod() {
        return embedderMethod() + " with " + decoding.orElseThrow();
    }

    private List<Tensor> outputs(Pixels picture) {
        try (Mats mats = new Mats()) {
            return run(network, input.of(picture, mats));
        }
    }

    static List<Tensor> run(Network network, Mat input) {
        try {
            return network.run(input);
        } catch (Exception e) { // OpenCV throws a plain Exception for a C++ exception that is not its own.
            String reason = String.valueOf(e.getMessage())
                    .replaceAll("cv::Exception: |OpenCV\\([^)]*\\) \\S+ error: \\([^)]*\\)|in function '[^']*'|\n>", "")
                    .replaceAll("\\s+", " ");
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    "OpenCV cannot run the network: " + Texts.shorten(reason.strip(), LONGEST_REASON),
                    e);
        }
    }

    private Object writeReplace() {
        return definition;
    }

    private record Definition(Bytes bytes, Map<String, String> options) implements Serializable {
        private Object readResolve() {
            return new OnnxModel(bytes, options, Trial::run);
        }
    }
}
