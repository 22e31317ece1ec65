package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import java.util.Arrays;
import java.util.List;

/** A window's rows, each with a time, in one queue for each partition. */
final class PartitionQueues {

    private final RowBag rows;
    private int[] counts = {};
    private long[] times = {};

    PartitionQueues(List<Type> types) {
        rows = new RowBag(types, true);
    }

    int count(int partition) {
        return partition < counts.length ? counts[partition] : 0;
    }

    /** The rows, each at its slot. A removed row can be read until {@link #reclaim}. */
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

    boolean hasRowBefore(int partition, long time) {
        return count(partition) > 0 && times[first(partition)] < time;
    }

    /** Adds a row to the end of a partition, and returns its slot. */
    int add(int partition, Batch from, int row, long time) {
        int slot = rows.add(partition, from, row);
        if (slot >= times.length) {
            times = Arrays.copyOf(times, rows.rows().capacity());
        }
        times[slot] = time;
        counts = Ints.atLeast(counts, partition + 1);
        counts[partition]++;
        return slot;
    }

    /** Removes a partition's oldest row, and returns its slot. */
    int removeFirst(int partition) {
        counts[partition]--;
        return rows.remove(partition, rows.rows(), rows.first(partition));
    }

    /** Frees the removed rows. */
    void reclaim() {
        rows.reclaim();
    }

    long bytes() {
        return rows.bytes() + 4L * counts.length + 8L * times.length;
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

    /** Takes what {@link #save} gave. */
    void restore(Batch saved, PartitionKeys keys) {
        int[] partitions = keys.assign(saved);
        for (int row = 0; row < saved.size(); row++) {
            add(partitions[row], saved, row, saved.times()[row]);
        }
    }
}
