package io.felucca.value;

import io.felucca.api.Batch;
import io.felucca.api.Bytes;
import io.felucca.api.Column;
import io.felucca.api.Encoded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that values hold, for limits and for the system tables. */
public final class Footprint {
    private Footprint() {}

    /** The bytes that a value in an object column refers to. */
    public static long of(@Nullable Object value) {
        if (value == null) {
            return 0;
        } else if (value instanceof String text) {
            return 40L + text.length();
        } else if (value instanceof Bytes bytes) {
            return 40L + bytes.length();
        } else if (value instanceof Encoded encoded) {
            Encoded.Deferred deferred = encoded.deferred();
            return 64L
                    + (deferred != null ? deferred.footprint() : encoded.bytes().length());
        } else if (value instanceof List<?> list) {
            long total = 40;
            for (Object element : list) {
                total += 4 + of(element);
            }
            return total;
        }
        return 40;
    }

    /** The arrays of a batch's columns and the objects in its rows. */
    public static long of(Batch batch) {
        return arrays(batch) + objects(batch, 0, batch.size());
    }

    /** The arrays of a batch's columns. */
    public static long arrays(Batch batch) {
        long total = 48;
        for (int i = 0; i < batch.width(); i++) {
            Column column = batch.column(i);
            total += 48 + (long) column.capacity() * (!column.isPrimitive() ? 4 : column.nulls() == null ? 8 : 9);
        }
        return total;
    }

    /** The objects that the rows from {@code from} up to {@code to} refer to. */
    public static long objects(Batch batch, int from, int to) {
        long total = 0;
        for (int i = 0; i < batch.width(); i++) {
            Column column = batch.column(i);
            if (!column.isPrimitive()) {
                for (int row = from; row < to; row++) {
                    total += of(column.objects()[row]);
                }
            }
        }
        return total;
    }
}
