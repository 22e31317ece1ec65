package io.felucca.runtime.state;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import java.util.Objects;
import java.util.stream.IntStream;

/** Hashes and compares some columns of a row. The high bits of a hash are the best. */
public final class RowHash {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private RowHash() {}

    /** The column numbers from 0 up to {@code width}. */
    public static int[] allOf(int width) {
        return IntStream.range(0, width).toArray();
    }

    /** Adds one value to a running hash, which starts at 0. Small consecutive integers spread evenly. */
    static long mix(long hash, long value) {
        return (Long.rotateLeft(hash, 29) + (value ^ (value >>> 32))) * GOLDEN_RATIO;
    }

    static int finish(long hash) {
        return (int) (hash >>> 32);
    }

    public static int of(Batch batch, int[] columns, int row) {
        long hash = 0;
        for (int index : columns) {
            Column column = batch.column(index);
            hash = mix(hash, column.isPrimitive() ? column.getLong(row) : Objects.hashCode(column.objects()[row]));
        }
        return finish(hash);
    }

    /** Whether two rows are not distinct in these columns. */
    public static boolean same(Batch a, int aRow, Batch b, int bRow, int[] columns) {
        for (int index : columns) {
            if (!a.column(index).sameValue(aRow, b.column(index), bRow)) {
                return false;
            }
        }
        return true;
    }
}
