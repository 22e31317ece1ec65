package io.felucca.media.install;

import io.felucca.media.onnx.OnnxWriter;
import java.util.List;
import java.util.Map;

/**
 * Builds dlib's face recognition network, a ResNet of 29 convolutions, around its weights. It takes 150 x 150 pixels as
 * three planes (red, green, blue), and gives 128 numbers.
 */
final class ResNetConverter {
    private static final int INPUT_SIDE = 150;
    private static final int SIDE_AFTER_STEM = 35;
    private static final List<String> BLOCKS = List.of(
            "conv32_1",
            "conv32_2",
            "conv32_3",
            "conv64_down",
            "conv64_1",
            "conv64_2",
            "conv64_3",
            "conv128_down",
            "conv128_1",
            "conv128_2",
            "conv256_down",
            "conv256_1",
            "conv256_2",
            "conv256_down_out");

    private final Weights weights;
    private final OnnxWriter onnx = new OnnxWriter();

    private ResNetConverter(Weights weights) {
        this.weights = weights;
    }

    static byte[] toOnnx(Weights weights) {
        return new ResNetConverter(weights).build();
    }

    private byte[] build() {
        String value = onnx.input("face", 1, 3, INPUT_SIDE, INPUT_SIDE);
        value = onnx.node("Relu", convolution("conv32_down", value, 2));
        value = onnx.node("MaxPool", window(3, 2, 0), value);
        int side = SIDE_AFTER_STEM;
        for (String block : BLOCKS) {
            if (block.contains("down")) {
                value = halvingBlock(block, value, side);
                side /= 2;
            } else {
                value = sum(value, branch(block, value, 1));
            }
        }
        int[] shape = weights.shape("fc");
        float[] projection = outputsFirst(weights.values("fc"), 1, shape[0], shape[1]);
        value = onnx.node("GlobalAveragePool", value);
        value = onnx.node("Conv", window(1, 1, 0), value, onnx.constant(projection, shape[1], shape[0], 1, 1));
        onnx.output(value, 1, shape[1], 1, 1);
        return onnx.bytes();
    }

    /** The two paths can differ in channels and, from an even side, by a row and a column. Zeros make up for both. */
    private String halvingBlock(String block, String input, int side) {
        int[] shape = weights.shape(block + "/conv1/conv/filters");
        String shortcut = onnx.node("AveragePool", window(2, 2, 0), input);
        return sum(padded(shortcut, shape[3] - shape[2], 0), padded(branch(block, input, 2), 0, 1 - side % 2));
    }

    private String branch(String block, String input, int stride) {
        return convolution(block + "/conv2", onnx.node("Relu", convolution(block + "/conv1", input, stride)), 1);
    }

    private String sum(String shortcut, String branch) {
        return onnx.node("Relu", onnx.node("Add", shortcut, branch));
    }

    private String padded(String value, int channels, int pixels) {
        return channels + pixels == 0
                ? value
                : onnx.node("Pad", value, onnx.integers(0, 0, 0, 0, 0, channels, pixels, pixels));
    }

    /** The scale and shift that follow each convolution are folded into it. Only those of stride 1 are padded. */
    private String convolution(String layer, String input, int stride) {
        int[] shape = weights.shape(layer + "/conv/filters");
        int side = shape[0];
        int inputs = shape[2];
        int outputs = shape[3];
        float[] scale = weights.values(layer + "/scale/weights");
        float[] shift = weights.values(layer + "/scale/biases");
        float[] filters = outputsFirst(weights.values(layer + "/conv/filters"), side * side, inputs, outputs);
        for (int i = 0; i < filters.length; i++) {
            filters[i] *= scale[i / (inputs * side * side)];
        }
        float[] bias = weights.values(layer + "/conv/bias").clone();
        for (int i = 0; i < outputs; i++) {
            bias[i] = bias[i] * scale[i] + shift[i];
        }
        return onnx.node(
                "Conv",
                window(side, stride, stride == 1 ? side / 2 : 0),
                input,
                onnx.constant(filters, outputs, inputs, side, side),
                onnx.constant(bias, outputs));
    }

    /** From TensorFlow's order (position, input, output) to ONNX's (output, input, position). */
    private static float[] outputsFirst(float[] filters, int positions, int inputs, int outputs) {
        float[] turned = new float[filters.length];
        int from = 0;
        for (int position = 0; position < positions; position++) {
            for (int input = 0; input < inputs; input++) {
                for (int output = 0; output < outputs; output++) {
                    turned[(output * inputs + input) * positions + position] = filters[from++];
                }
            }
        }
        return turned;
    }

    private static Map<String, List<Integer>> window(int side, int stride, int padding) {
        return Map.of(
                "kernel_shape", List.of(side, side),
                "strides", List.of(stride, stride),
                "pads", List.of(padding, padding, padding, padding));
    }
}
