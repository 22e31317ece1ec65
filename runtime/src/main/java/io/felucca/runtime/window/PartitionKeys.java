package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/** Gives each value of a window's partition columns a small number. NULL is such a value. */
public final class PartitionKeys {
    private final int[] columns;
    private final KeyTable table;
    private int[] assigned = {};

    PartitionKeys(List<Type> types, List<Integer> keys) {
        columns = Ints.toArray(keys);
        table = new KeyTable(keys.stream().map(types::get).toList());
    }

    /** The partition of each of the window's rows. The array is valid until the next call. */
    int[] assign(Batch in) {
        assigned = Ints.atLeast(assigned, in.size());
        table.assign(in, columns, 0, in.size(), assigned);
        return assigned;
    }

    /** The partition of each of some other rows, whose keys are in these columns. */
    public int[] assign(Batch rows, int[] keyColumns) {
        int[] partitions = new int[rows.size()];
        table.assign(rows, keyColumns, 0, rows.size(), partitions);
        return partitions;
    }

    /** The partition of each of some other rows, whose first columns are the keys. */
    int[] assignByLeadingColumns(Batch rows) {
        return assign(rows, RowHash.allOf(columns.length));
    }

    /** The partitions of those of some keys that are known. The batch has just the key's columns. */
    int[] find(Batch keys) {
        return table.idsOf(keys);
    }

    /** Every partition's number is below this. */
    int limit() {
        return table.keys().size();
    }

    /** Now and then forgets the partitions that are no longer needed. */
    void sweep(IntPredicate unused) {
        table.sweep(unused);
    }

    long bytes() {
        return table.bytes();
    }

    /** A row for each of these partitions: its key, and then one value from each function. */
    Batch describe(int[] partitions, IntToLongFunction... values) {
        List<Type> types = new ArrayList<>(table.keys().types());
        types.addAll(Collections.nCopies(values.length, Type.BIGINT));
        Batch described = new Batch(types, partitions.length);
        for (int partition : partitions) {
            int row = described.addRow();
            for (int i = 0; i < columns.length; i++) {
                described.column(i).copy(row, table.keys().column(i), partition);
            }
            for (int i = 0; i < values.length; i++) {
                described.column(columns.length + i).setLong(row, values[i].applyAsLong(partition));
            }
        }
        return described;
    }

    /** One of the values in a row that {@link #describe} gave. */
    long value(Batch described, int row, int value) {
        return described.column(columns.length + value).getLong(row);
    }
}
