package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.Ordering;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;

/** An order of rows, by some of their columns. */
record RowOrder(List<Key> keys) {
    private static final int COMPARISONS_PER_CHECK = 1 << 16;

    /** One column to order by. */
    record Key(int column, boolean descending, boolean nullsFirst) {
        static Key of(int column, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
            boolean descending = direction.isDescending();
            return new Key(
                    column,
                    descending,
                    nulls == RelFieldCollation.NullDirection.UNSPECIFIED
                            ? descending
                            : nulls == RelFieldCollation.NullDirection.FIRST);
        }

        /** Orders two values of one type. */
        int compare(Column a, int rowA, Column b, int rowB) {
            boolean nullA = a.isNull(rowA);
            boolean nullB = b.isNull(rowB);
            if (nullA || nullB) {
                return nullsFirst ? Boolean.compare(nullB, nullA) : Boolean.compare(nullA, nullB);
            }
            return descending ? ascending(b, rowB, a, rowA) : ascending(a, rowA, b, rowB);
        }

        private static int ascending(Column a, int rowA, Column b, int rowB) {
            if (!a.isPrimitive()) {
                return Ordering.compare(a.get(rowA), b.get(rowB));
            }
            return a.type().isFloatingPoint()
                    ? Double.compare(a.getDouble(rowA), b.getDouble(rowB))
                    : Long.compare(a.getLong(rowA), b.getLong(rowB));
        }
    }

    /** Refuses a type whose values have no order. */
    static void requireOrdered(Type type) {
        if (type.kind() == Type.Kind.ABSTRACT) {
            throw new FeluccaException(SqlState.BAD_SQL, "values of type " + type + " have no order");
        } else if (type.element() != null) {
            requireOrdered(type.element());
        }
    }

    int compare(Batch batch, int a, int b) {
        for (Key key : keys) {
            Column column = batch.column(key.column());
            int order = key.compare(column, a, column, b);
            if (order != 0) {
                return order;
            }
        }
        return 0;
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
