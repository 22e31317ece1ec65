package io.felucca.media.onnx;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Builds an ONNX file of operator set 11. Each method that adds a value returns its name. The numbers in this class are
 * those of the fields in {@code onnx.proto}.
 */
public final class OnnxWriter {
    private static final int FLOAT = 1;
    private static final int INT64 = 7;

    private final Message graph = new Message().put(2, "network");
    private int values;

    public String input(String name, int... shape) {
        graph.put(11, valueInfo(name, shape));
        return name;
    }

    public void output(String value, int... shape) {
        graph.put(12, valueInfo(value, shape));
    }

    public String constant(float[] numbers, int... shape) {
        ByteBuffer raw = ByteBuffer.allocate(numbers.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        raw.asFloatBuffer().put(numbers);
        return initializer(FLOAT, raw.array(), shape);
    }

    /** A list of whole numbers, such as a shape. */
    public String integers(long... numbers) {
        ByteBuffer raw = ByteBuffer.allocate(numbers.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        raw.asLongBuffer().put(numbers);
        return initializer(INT64, raw.array(), numbers.length);
    }

    /** Applies an operator. An attribute is an {@code Integer}, or a {@code List} of them. */
    public String node(String operator, Map<String, ?> attributes, String... inputs) {
        String result = nextName();
        Message node = new Message();
        for (String input : inputs) {
            node.put(1, input);
        }
        node.put(2, result).put(4, operator);
        new TreeMap<>(attributes).forEach((name, value) -> node.put(5, attribute(name, value)));
        graph.put(1, node);
        return result;
    }

    public String node(String operator, String... inputs) {
        return node(operator, Map.of(), inputs);
    }

    /** The file. The same calls always give the same bytes. */
    public byte[] bytes() {
        return new Message()
                .put(1, 6)
                .put(7, graph)
                .put(8, new Message().put(2, 11))
                .bytes();
    }

    private String nextName() {
        return "v" + values++;
    }

    private String initializer(int type, byte[] raw, int... shape) {
        String name = nextName();
        Message tensor = new Message();
        for (int size : shape) {
            tensor.put(1, size);
        }
        graph.put(5, tensor.put(2, type).put(8, name).put(9, raw));
        return name;
    }

    private static Message attribute(String name, Object value) {
        Message attribute = new Message().put(1, name);
        if (value instanceof List<?> numbers) {
            numbers.forEach(number -> attribute.put(8, (Integer) number));
            return attribute.put(20, 7);
        }
        return attribute.put(3, (Integer) value).put(20, 2);
    }

    private static Message valueInfo(String name, int... shape) {
        Message dimensions = new Message();
        for (int size : shape) {
            dimensions.put(1, new Message().put(1, size));
        }
        Message tensor = new Message().put(1, FLOAT).put(2, dimensions);
        return new Message().put(1, name).put(2, new Message().put(1, tensor));
    }
}
