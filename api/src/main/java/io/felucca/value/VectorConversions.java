package io.felucca.value;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.api.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Converts between vectors and their bytes, lists of numbers, and text such as {@code [1, 2.5]}. */
final class VectorConversions {
    private VectorConversions() {}

    static Encoded toVector(Object value, Type type) {
        Encoded vector;
        if (value instanceof Encoded known) {
            vector = known;
        } else if (value instanceof Bytes bytes) {
            vector = Vectors.of(bytes);
        } else if (value instanceof List<?> numbers) {
            vector = of(numbers);
        } else if (value instanceof String text && isBracketed(text.strip())) {
            String inner = text.strip().substring(1, text.strip().length() - 1);
            vector = of(inner.isBlank() ? List.of() : Arrays.asList(inner.split(",", -1)));
        } else {
            throw new FeluccaException(
                    SqlState.BAD_CAST,
                    "cannot convert " + Texts.quote(value) + " to " + type + ". Write one as '[1, 2]' or ARRAY[1, 2].");
        }
        if (type.precision() != Type.UNLIMITED && Vectors.length(vector) != type.precision()) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    "a vector of " + Texts.count(Vectors.length(vector), "number") + " does not fit " + type);
        }
        return vector;
    }

    private static boolean isBracketed(String text) {
        return (text.startsWith("[") && text.endsWith("]")) || (text.startsWith("{") && text.endsWith("}"));
    }

    private static Encoded of(List<?> elements) {
        float[] numbers = new float[elements.size()];
        int next = 0;
        for (Object element : elements) {
            if (element == null) {
                throw new FeluccaException(
                        SqlState.NULL_NOT_ALLOWED, "a VECTOR cannot hold a NULL, as its element " + (next + 1) + " is");
            }
            numbers[next++] = ((Double) Conversions.assign(element, Type.REAL)).floatValue();
        }
        return Vectors.of(numbers);
    }

    static List<Float> toList(Encoded vector) {
        List<Float> numbers = new ArrayList<>(Vectors.length(vector));
        for (float number : Vectors.toArray(vector)) {
            numbers.add(number);
        }
        return numbers;
    }
}
