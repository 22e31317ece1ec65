package io.felucca.api;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** Values of {@link Type#VECTOR}. Their bytes are one or more finite 32-bit floats, low byte first, and nothing else. */
public final class Vectors {
    private Vectors() {}

    /**
     * The vector with these numbers.
     *
     * @throws FeluccaException if there are none, or if one is NaN or infinite
     */
    public static Encoded of(float... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (float number : numbers) {
            bytes.putFloat(number + 0f);
        }
        return of(Bytes.wrap(bytes.array()));
    }

    /**
     * The vector with these bytes.
     *
     * @throws FeluccaException if they are not those of a vector
     */
    public static Encoded of(Bytes bytes) {
        if (bytes.length() == 0) {
            throw new FeluccaException(SqlState.BAD_DATA, "a VECTOR needs at least one number");
        } else if (bytes.length() % Float.BYTES != 0) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "a VECTOR has 4 bytes for each number, so it cannot have " + bytes.length());
        }
        FloatBuffer numbers = floats(bytes);
        for (int i = 0; i < numbers.limit(); i++) {
            if (!Float.isFinite(numbers.get(i))) {
                throw new FeluccaException(
                        SqlState.BAD_DATA,
                        "a VECTOR holds only finite numbers, and its element " + (i + 1) + " is " + numbers.get(i));
            }
        }
        return new Encoded(bytes);
    }

    /** How many numbers a vector has. */
    public static int length(Encoded vector) {
        return vector.bytes().length() / Float.BYTES;
    }

    /** A vector's numbers, in a new array. */
    public static float[] toArray(Encoded vector) {
        float[] numbers = new float[length(vector)];
        floats(vector.bytes()).get(numbers);
        return numbers;
    }

    private static FloatBuffer floats(Bytes bytes) {
        return ByteBuffer.wrap(bytes.array()).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    }
}
