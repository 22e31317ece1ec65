package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;

/**
 * Lists the slots of one input's rows by some of their columns. The inputs that are joined on those columns share the key
 * table, and each row remembers its key's id, so a probe hashes nothing.
 */
final class KeyIndex {
    private final KeyTable keys;
    private final int[] columns;

    /** By row of the present changes. */
    private int[] changeKeys = {};

    // By key.
    private int[] firsts = {};
    private int[] lasts = {};
    private int[] counts = {};

    // By slot.
    private int[] slotKeys = {};
    private int[] nexts = {};
    private int[] previous = {};

    KeyIndex(KeyTable keys, int[] columns) {
        this.keys = keys;
        this.columns = columns;
    }

    void begin(Batch changes) {
        changeKeys = Ints.atLeast(changeKeys, changes.size());
        keys.assign(changes, columns, 0, changes.size(), changeKeys);
    }

    /** Lists the slot that now holds a row of the present changes. */
    void add(int slot, int row) {
        int key = changeKeys[row];
        if (key >= firsts.length) {
            firsts = Ints.atLeast(firsts, key + 1);
            lasts = Ints.atLeast(lasts, firsts.length);
            counts = Ints.atLeast(counts, firsts.length);
        }
        if (slot >= slotKeys.length) {
            slotKeys = Ints.atLeast(slotKeys, slot + 1);
            nexts = Ints.atLeast(nexts, slotKeys.length);
            previous = Ints.atLeast(previous, slotKeys.length);
        }
        slotKeys[slot] = key;
        link(key, lasts[key], slot);
        link(key, slot, RowBag.NONE);
        counts[key]++;
    }

    /** Takes a slot off its list. Its key can still be asked for. */
    void remove(int slot) {
        link(slotKeys[slot], previous[slot], nexts[slot]);
        counts[slotKeys[slot]]--;
    }

    private void link(int key, int before, int after) {
        if (before == RowBag.NONE) {
            firsts[key] = after;
        } else {
            nexts[before] = after;
        }
        if (after == RowBag.NONE) {
            lasts[key] = before;
        } else {
            previous[after] = before;
        }
    }

    int keyOf(int slot) {
        return slotKeys[slot];
    }

    int first(int key) {
        return key < firsts.length ? firsts[key] : RowBag.NONE;
    }

    int next(int slot) {
        return nexts[slot];
    }

    int count(int key) {
        return key < counts.length ? counts[key] : 0;
    }

    long bytes() {
        return 12L * (firsts.length + slotKeys.length);
    }
}
