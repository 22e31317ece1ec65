package io.felucca.media.install;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Named tensors in the format of TensorFlow.js. The manifest is pinned, so only its own way of writing is read. */
final class Weights {
    private static final Pattern ENTRY = Pattern.compile("\"name\":\"([^\"]+)\",\"shape\":\\[([0-9,]+)],"
            + "\"dtype\":\"float32\"(?:,\"quantization\":\\{\"dtype\":\"uint8\",\"scale\":([^,]+),\"min\":([^}]+)})?");

    private final Map<String, int[]> shapes = new HashMap<>();
    private final Map<String, float[]> values = new HashMap<>();

    Weights(String manifest, byte[] data) {
        ByteBuffer in = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        for (Matcher entry = ENTRY.matcher(manifest); entry.find(); ) {
            int[] shape = Arrays.stream(entry.group(2).split(",", -1))
                    .mapToInt(Integer::parseInt)
                    .toArray();
            boolean quantized = entry.group(3) != null;
            double scale = quantized ? Double.parseDouble(entry.group(3)) : 1;
            double least = quantized ? Double.parseDouble(entry.group(4)) : 0;
            float[] numbers = new float[Arrays.stream(shape).reduce(1, Math::multiplyExact)];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = quantized ? (float) (least + scale * (in.get() & 0xFF)) : in.getFloat();
            }
            shapes.put(entry.group(1), shape);
            values.put(entry.group(1), numbers);
        }
    }

    int[] shape(String name) {
        return Objects.requireNonNull(shapes.get(name), name);
    }

    float[] values(String name) {
        return Objects.requireNonNull(values.get(name), name);
    }
}
