package io.felucca.value;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One term of an ORDER BY. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {
    /** Orders two rows of a batch by the first key in which they differ. */
    public static int compare(List<SortKey> keys, Batch batch, int a, int b) {
        for (SortKey key : keys) {
            Column column = batch.column(key.column());
            int order = key.compare(column, a, column, b);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** Orders two values of one type. */
    public int compare(@Nullable Object a, @Nullable Object b) {
        boolean reversed = (a == null || b == null) ? nullsFirst : descending;
        return reversed ? Ordering.compare(b, a) : Ordering.compare(a, b);
    }

    /** The same for values in columns, with no boxing. */
    public int compare(Column a, int rowA, Column b, int rowB) {
        if (!a.isPrimitive() || a.isNull(rowA) || b.isNull(rowB)) {
            return compare(a.get(rowA), b.get(rowB));
        }
        int order = a.type().isFloatingPoint()
                ? Double.compare(a.getDouble(rowA), b.getDouble(rowB))
                : Long.compare(a.getLong(rowA), b.getLong(rowB));
        return descending ? -order : order;
    }
}
