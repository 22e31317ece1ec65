package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** An order of rows, by some of their columns. */
record RowOrder(List<SortKey> keys) {
    private static final int COMPARISONS_PER_CHECK = 1 << 16;

    /** Refuses a type whose values have no order. */
    static void requireOrdered(Type type) {
        if (type.kind() == Type.Kind.ABSTRACT) {
            throw new FeluccaException(SqlState.BAD_SQL, "values of type " + type + " have no order");
        } else if (type.element() != null) {
            requireOrdered(type.element());
        }
    }

    int compare(Batch batch, int a, int b) {
        return SortKey.compare(keys, batch, a, b);
    }

    /** The numbers of a batch's rows in this order. Equal rows keep the order they had. */
    int[] sort(Batch batch, Frame frame) {
        Integer[] rows = new Integer[batch.size()];
        Arrays.setAll(rows, row -> row);
        int[] comparisons = {0};
        Arrays.sort(rows, (a, b) -> {
            if (++comparisons[0] % COMPARISONS_PER_CHECK == 0) {
                frame.checkCancelled();
            }
            return compare(batch, a, b);
        });
        return Arrays.stream(rows).mapToInt(Integer::intValue).toArray();
    }

    String text(List<String> names) {
        return keys.stream()
                .map(key -> names.get(key.column()) + (key.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", "));
    }
}
