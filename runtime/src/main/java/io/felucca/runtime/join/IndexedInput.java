package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.state.RowBag;
import java.util.Arrays;

/** The rows that a {@link MultiJoin} holds for one input, and where it stands in that input's changes. */
final class IndexedInput {
    private final RowBag rows;
    private final int[] keyColumns;
    private KeyIndex[] indexes = {};

    /** By slot, how many rows arrived before its own. */
    private long[] arrivals = {};

    private long arrived;

    Batch changes;

    /** The current step's changes run from {@code from} up to {@code to}. */
    int from;

    int to;

    IndexedInput(MultiJoin.Input input) {
        rows = new RowBag(input.types(), input.firstInFirstOut());
        keyColumns = input.keys().values().stream().mapToInt(Integer::intValue).toArray();
        changes = new Batch(input.types(), 0);
    }

    KeyIndex addIndex(KeyIndex index) {
        indexes = Arrays.copyOf(indexes, indexes.length + 1);
        indexes[indexes.length - 1] = index;
        return index;
    }

    void begin(Batch next) {
        changes = next;
        from = 0;
        to = 0;
        for (KeyIndex index : indexes) {
            index.begin(next);
        }
    }

    /** The step of the next change, or the greatest long if there is none. */
    long nextStep() {
        return to < changes.size() ? changes.steps()[to] : Long.MAX_VALUE;
    }

    void enterStep(long step) {
        from = to;
        to = Changes.endOfStep(changes.steps(), from, changes.size(), step);
    }

    /** Such a row matches nothing, and so is not kept. */
    boolean hasNullKey(int row) {
        for (int column : keyColumns) {
            if (changes.column(column).isNull(row)) {
                return true;
            }
        }
        return false;
    }

    /** Keeps a row of the present changes, and returns its slot. */
    int add(int row) {
        int slot = rows.add(0, changes, row);
        if (slot >= arrivals.length) {
            arrivals = Arrays.copyOf(arrivals, slot + 1 + slot / 2);
        }
        arrivals[slot] = arrived++;
        for (KeyIndex index : indexes) {
            index.add(slot, row);
        }
        return slot;
    }

    /** Removes a row of the present changes, and returns its slot, which can be read until {@link #reclaim}. */
    int remove(int row) {
        int slot = rows.remove(0, changes, row);
        for (KeyIndex index : indexes) {
            index.remove(slot);
        }
        return slot;
    }

    void reclaim() {
        rows.reclaim();
    }

    /** The rows, each at its slot. */
    Batch rows() {
        return rows.rows();
    }

    int size() {
        return rows.size();
    }

    long arrival(int slot) {
        return arrivals[slot];
    }

    Batch toBatch() {
        return rows.toBatch();
    }

    long bytes() {
        long bytes = rows.bytes() + 8L * arrivals.length;
        for (KeyIndex index : indexes) {
            bytes += index.bytes();
        }
        return bytes;
    }
}
