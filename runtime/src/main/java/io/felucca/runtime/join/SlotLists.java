package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;

/** For each key, its slots in the order of their arrival. */
final class SlotLists implements SlotIndex {
    private int[] firsts = {};
    private int[] lasts = {};
    private int[] nexts = {};
    private int[] previous = {};

    @Override
    public void add(int key, int slot) {
        firsts = Ints.atLeast(firsts, key + 1);
        lasts = Ints.atLeast(lasts, key + 1);
        nexts = Ints.atLeast(nexts, slot + 1);
        previous = Ints.atLeast(previous, slot + 1);
        link(key, lasts[key], slot);
        link(key, slot, RowBag.NONE);
    }

    @Override
    public void remove(int key, int slot) {
        link(key, previous[slot], nexts[slot]);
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

    @Override
    public int first(int key) {
        return key < firsts.length ? firsts[key] : RowBag.NONE;
    }

    int next(int slot) {
        return nexts[slot];
    }

    @Override
    public void search(int key, Batch other, int[] columns, int row, Ints found) {
        for (int slot = first(key); slot != RowBag.NONE; slot = nexts[slot]) {
            found.add(slot);
        }
    }

    @Override
    public long bytes() {
        return 8L * (firsts.length + nexts.length);
    }
}
