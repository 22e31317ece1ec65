package io.felucca.media.onnx;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an ONNX file says of its network. Reading it makes the checks that OpenCV leaves out: OpenCV would read past the
 * end of a tensor that has fewer numbers than its shape. The numbers in this class are those of {@code onnx.proto}.
 *
 * @param inputShape with 0 for a size that is left open
 * @param takesBytes whether the input is of 8-bit numbers
 */
public record OnnxFile(List<Long> inputShape, boolean takesBytes, List<String> outputs, Map<String, String> metadata) {
    private static final int UINT8 = 2;

    /** The bytes of one number, by the code of its type. */
    private static final Map<Long, Integer> WIDTHS =
            Map.of(1L, 4, 2L, 1, 3L, 1, 4L, 2, 5L, 2, 6L, 4, 7L, 8, 9L, 1, 10L, 2, 11L, 8);

    /** Reads and checks a file whose network has one input. */
    public static OnnxFile read(byte[] file) {
        Fields model = new Fields(ByteBuffer.wrap(file));
        Fields graph = model.message(7);
        if (!graph.has(1)) {
            throw Fields.corrupt(file.length == 0 ? "it is empty" : "it holds no network");
        }
        Set<String> defined = new HashSet<>(Set.of(""));
        for (Fields tensor : graph.messages(5)) {
            check(tensor);
            defined.add(tensor.text(8));
        }
        List<Fields> inputs = graph.messages(11).stream()
                .filter(input -> defined.add(input.text(1)))
                .toList();
        if (inputs.size() != 1) {
            throw unsupported("the network has " + inputs.size() + " inputs, and a model takes just one picture");
        }
        graph.messages(1).forEach(node -> checkNode(node, defined));
        List<String> outputs =
                graph.messages(12).stream().map(output -> output.text(1)).toList();
        if (outputs.isEmpty() || outputs.contains("") || !defined.containsAll(outputs)) {
            throw Fields.corrupt("nothing computes its output");
        }
        Map<String, String> metadata = new HashMap<>();
        model.messages(14).forEach(entry -> metadata.put(entry.text(1), entry.text(2)));
        Fields type = inputs.get(0).message(2).message(1);
        List<Long> shape = type.message(2).messages(1).stream()
                .map(axis -> Math.max(0, axis.number(1)))
                .toList();
        return new OnnxFile(shape, type.number(1) == UINT8, outputs, metadata);
    }

    private static void checkNode(Fields node, Set<String> defined) {
        String operator = Texts.quote(node.text(4));
        for (String input : node.texts(1)) {
            if (!defined.contains(input)) {
                throw Fields.corrupt("its " + operator + " reads " + Texts.quote(input) + " before that is computed");
            }
        }
        if (!node.has(2)) {
            throw Fields.corrupt("its " + operator + " has no output");
        }
        defined.addAll(node.texts(2));
        for (Fields attribute : node.messages(5)) {
            if (attribute.has(6) || attribute.has(11)) {
                throw unsupported("the network has " + operator + ", and branches and loops cannot be run");
            }
            attribute.messages(5).forEach(OnnxFile::check);
            attribute.messages(10).forEach(OnnxFile::check);
        }
    }

    private static void check(Fields tensor) {
        String name = "the tensor " + Texts.quote(tensor.text(8));
        Integer width = WIDTHS.get(tensor.number(2));
        if (tensor.has(13) || tensor.number(14) != 0) {
            throw unsupported(name + " is kept in another file. Export the network as one file.");
        } else if (width == null) {
            throw unsupported(name + " has a type of number that cannot be run");
        }
        double wanted = 1;
        for (long size : tensor.numbers(1)) {
            wanted *= size < 0 || size > Integer.MAX_VALUE ? Double.NaN : size;
        }
        // The numbers are in just one of these fields.
        List<Double> counts = List.of(
                (double) tensor.message(9).length() / width,
                tensor.size(4) / 4.0,
                (double) tensor.count(5),
                (double) tensor.count(7),
                tensor.size(10) / 8.0);
        double all = counts.stream().mapToDouble(Double::doubleValue).sum();
        if (all != wanted || !counts.contains(all)) {
            throw Fields.corrupt(name + " does not have as many numbers as its shape says");
        }
    }

    private static FeluccaException unsupported(String why) {
        return new FeluccaException(SqlState.UNSUPPORTED, why);
    }
}
