package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ways to take rows and columns from batches. */
final class Rows {
    /** A column's slot, the room left for growth, and a share of the row numbers that point to it. */
    private static final int BYTES_PER_VALUE = 16;

    private Rows() {}

    /** The heap that some rows take once they are kept. */
    static long bytes(Batch batch, int from, int to) {
        return (long) (to - from) * (batch.width() + 1) * BYTES_PER_VALUE + Footprint.objects(batch, from, to);
    }

    /** Adds all of a batch to the rows that are kept, if the memory allows. */
    static void keep(Batch kept, Batch more, Run.Allowance memory) {
        memory.take(bytes(more, 0, more.size()));
        kept.addRows(more, 0, more.size());
    }

    static Batch readAll(Frame frame, Operator operator, Run.Allowance memory) {
        Batch all = new Batch(operator.types(), 0);
        frame.read(operator, batch -> keep(all, batch, memory));
        return all;
    }

    static Batch where(Batch batch, IntPredicate test) {
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (test.test(row)) {
                rows[count++] = row;
            }
        }
        if (count == rows.length) {
            return batch;
        }
        Batch some = new Batch(batch.types(), count);
        some.addRows(batch, rows, count);
        return some;
    }

    /** Some columns of a batch, sharing their arrays with it. */
    static Batch columns(Batch batch, List<Integer> columns) {
        Column[] chosen = new Column[columns.size()];
        Arrays.setAll(chosen, i -> batch.column(columns.get(i)));
        return new Batch(chosen, batch.size());
    }

    /** The values of a row in the columns from {@code from} up to {@code to}. */
    static List<@Nullable Object> values(Batch batch, int row, int from, int to) {
        List<@Nullable Object> values = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            values.add(batch.column(i).get(row));
        }
        return values;
    }

    /** The numbers from 0 up to {@code end}. */
    static List<Integer> first(int end) {
        return IntStream.range(0, end).boxed().toList();
    }
}
