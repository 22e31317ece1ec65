package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;

/** One side's rows as one {@link Matcher} sees them: those that can have a partner, by their keys. */
final class IndexedSide {
    /** The key of a row that can have no partner. */
    static final int NO_KEY = -1;

    final Batch rows;
    final SlotIndex index;
    final int[] boundColumns;

    private final int[] keyColumns;
    private final int[] required;
    private int[] keysOfChanges = {};
    private int[] keysOfSlots = {};

    IndexedSide(Batch rows, Access access, Bindings bindings) {
        this.rows = rows;
        index = SlotIndex.of(rows, access, bindings);
        boundColumns = access.boundColumns();
        keyColumns = Ints.toArray(access.keys());
        required = Ints.toArray(access.required());
    }

    /** Finds the keys of a round's changes. */
    void begin(Batch changes, KeyTable keys) {
        keysOfChanges = Ints.atLeast(keysOfChanges, changes.size());
        keys.assign(changes, keyColumns, 0, changes.size(), keysOfChanges);
        index.expect(changes, boundColumns);
    }

    /** Notes the slot that one of the round's changes has gone to, and returns its key. */
    int place(int change, int slot) {
        keysOfSlots = Ints.atLeast(keysOfSlots, slot + 1);
        keysOfSlots[slot] = Pairs.hasNull(rows, required, slot) ? NO_KEY : keysOfChanges[change];
        return keysOfSlots[slot];
    }

    int key(int slot) {
        return keysOfSlots[slot];
    }

    void add(int slot) {
        if (key(slot) != NO_KEY) {
            index.add(key(slot), slot);
        }
    }

    void remove(int slot) {
        if (key(slot) != NO_KEY) {
            index.remove(key(slot), slot);
        }
    }

    /** Puts in {@code found} the slots that the index pairs with a row of the other side. */
    void search(IndexedSide other, int otherSlot, Ints found) {
        found.clear();
        if (other.key(otherSlot) != NO_KEY) {
            index.search(other.key(otherSlot), other.rows, other.boundColumns, otherSlot, found);
        }
    }

    long bytes() {
        return index.bytes() + 4L * keysOfSlots.length;
    }
}
