package io.felucca.media.vector;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Vectors;
import io.felucca.spi.Embedding;
import io.felucca.spi.Environment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The similarity of vectors, (1 + cos) / 2. A vector's point is its direction, and two directions at a distance d have
 * the similarity 1 - d * d / 4. The zero vector is at right angles to all others, and has no point.
 */
enum Cosine implements Embedding {
    INSTANCE;

    private static final VarHandle FLOATS =
            MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);

    static double similarity(Encoded first, Encoded second) {
        byte[] a = first.bytes().array();
        byte[] b = second.bytes().array();
        if (a.length != b.length) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    "cannot compare vectors of different lengths, " + Vectors.length(first) + " and "
                            + Vectors.length(second));
        }
        double ab = 0;
        double aa = 0;
        double bb = 0;
        for (int at = 0; at < a.length; at += Float.BYTES) {
            double x = (float) FLOATS.get(a, at);
            double y = (float) FLOATS.get(b, at);
            ab += x * y;
            aa += x * x;
            bb += y * y;
        }
        if (aa == 0 || bb == 0) {
            return aa == bb ? 1 : 0.5;
        }
        return Math.max(0, Math.min(1, (1 + ab / Math.sqrt(aa * bb)) / 2));
    }

    @Override
    public float @Nullable [] point(Object value, Environment environment) {
        float[] numbers = Vectors.toArray((Encoded) value);
        double squares = 0;
        for (double number : numbers) {
            squares += number * number;
        }
        if (squares == 0) {
            return null;
        }
        double scale = 1 / Math.sqrt(squares);
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = (float) (numbers[i] * scale);
        }
        return numbers;
    }

    @Override
    public double bound(double distance, Environment environment) {
        return Math.max(0, 1 - distance * distance / 4);
    }
}
