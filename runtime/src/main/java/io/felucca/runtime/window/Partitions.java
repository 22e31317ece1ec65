package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import io.felucca.runtime.state.RowHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/** A window's rows, each with a time, in one queue for each value of the partition columns. NULL is such a value. */
final class Partitions {
    private final int[] keyColumns;
    private final KeyTable keys;
    private final RowBag rows;
    private int[] counts = {};
    private long[] times = {};
    private int[] assigned = {};

    Partitions(List<Type> types, List<Integer> keys) {
        this.keyColumns = Ints.toArray(keys);
        this.keys = new KeyTable(keys.stream().map(types::get).toList());
        this.rows = new RowBag(types, true);
    }

    /** Each row's partition, which is a small number. The array is valid until the next call. */
    int[] assign(Batch in) {
        assigned = assign(in, keyColumns, assigned);
        return assigned;
    }

    /** As {@link #assign(Batch)}, for rows whose first columns are the keys. */
    int[] assignByLeadingColumns(Batch in) {
        return assign(in, RowHash.allOf(keyColumns.length), new int[0]);
    }

    private int[] assign(Batch in, int[] columns, int[] reused) {
        int[] partitions = Ints.atLeast(reused, in.size());
        keys.assign(in, columns, 0, in.size(), partitions);
        counts = Ints.atLeast(counts, limit());
        return partitions;
    }

    /** Every partition's number is below this. */
    int limit() {
        return keys.keys().size();
    }

    int count(int partition) {
        return counts[partition];
    }

    /** The rows, each at its slot. A removed row can be read until {@link #endRound}. */
    Batch rows() {
        return rows.rows();
    }

    /** The slot of a partition's oldest row, or {@link RowBag#NONE}. */
    int first(int partition) {
        return rows.first(partition);
    }

    int next(int slot) {
        return rows.next(slot);
    }

    long time(int slot) {
        return times[slot];
    }

    /** Adds a row to the end of a partition, and returns its slot. */
    int add(int partition, Batch from, int row, long time) {
        int slot = rows.add(partition, from, row);
        if (slot >= times.length) {
            times = Arrays.copyOf(times, rows.rows().capacity());
        }
        times[slot] = time;
        counts[partition]++;
        return slot;
    }

    /** Removes a partition's oldest row, and returns its slot. */
    int removeFirst(int partition) {
        counts[partition]--;
        return rows.remove(partition, rows.rows(), rows.first(partition));
    }

    /** Frees the removed rows, and now and then forgets the partitions that are no longer needed. */
    void endRound(IntPredicate unused) {
        rows.reclaim();
        keys.sweep(unused);
    }

    long bytes() {
        return keys.bytes() + rows.bytes() + 4L * counts.length + 8L * times.length;
    }

    /** The rows of these partitions, in this order and with their times. */
    Batch save(int[] partitions) {
        Batch saved = new Batch(rows().types(), rows.size());
        for (int partition : partitions) {
            for (int slot = first(partition); slot != RowBag.NONE; slot = next(slot)) {
                int row = saved.addRow();
                saved.copyRow(row, rows(), slot);
                saved.times()[row] = times[slot];
            }
        }
        return saved;
    }

    /** Takes what {@link #save} gave, and returns each row's partition. */
    int[] restore(Batch saved) {
        int[] partitions = assign(saved);
        for (int row = 0; row < saved.size(); row++) {
            add(partitions[row], saved, row, saved.times()[row]);
        }
        return partitions;
    }

    /** A row for each of these partitions: its key, and then one value from each function. */
    Batch describe(int[] partitions, IntToLongFunction... values) {
        List<Type> types = new ArrayList<>(keys.keys().types());
        types.addAll(Collections.nCopies(values.length, Type.BIGINT));
        Batch described = new Batch(types, partitions.length);
        for (int partition : partitions) {
            int row = described.addRow();
            for (int i = 0; i < keyColumns.length; i++) {
                described.column(i).copy(row, keys.keys().column(i), partition);
            }
            for (int i = 0; i < values.length; i++) {
                described.column(keyColumns.length + i).setLong(row, values[i].applyAsLong(partition));
            }
        }
        return described;
    }
}
