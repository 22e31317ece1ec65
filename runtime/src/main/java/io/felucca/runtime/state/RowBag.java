package io.felucca.runtime.state;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.value.Footprint;
import java.util.List;

/**
 * A multiset of rows, divided into numbered lists that each keep the order of arrival. A row lives in a numbered slot,
 * which stays readable after the row's removal until {@link #reclaim}. Slot 0 is never a row's, and ends every list.
 */
public final class RowBag {
    /** No slot. */
    public static final int NONE = 0;

    /** A question about the row in a slot of a list. */
    public interface SlotTest {
        boolean passes(int list, int slot);
    }

    private final Batch rows;
    private final int[] allColumns;
    private final boolean firstInFirstOut;
    private final boolean hasObjects;
    private final Ints free = new Ints();
    private final Ints removed = new Ints();

    private int[] firsts = new int[4];
    private int[] lasts = new int[4];
    private int[] nexts = new int[4];
    private int[] previous = new int[4];

    // Rows that may leave in any order are also chained by their hash, oldest first.
    private int[] chainFirsts = new int[8];
    private int[] chainLasts = new int[8];
    private int[] chainNexts = new int[4];
    private int chainShift = 29;

    private int size;
    private long objectBytes;

    /** If {@code firstInFirstOut}, the row removed from a list is always its oldest, and no search is needed. */
    public RowBag(List<Type> types, boolean firstInFirstOut) {
        this.rows = new Batch(types, 4);
        this.allColumns = RowHash.allOf(types.size());
        this.firstInFirstOut = firstInFirstOut;
        this.hasObjects = !types.stream().allMatch(Type::isPrimitive);
        rows.addRow();
    }

    /** Makes slot {@link #NONE} read as a row of NULLs. */
    public void padWithNulls() {
        for (int column : allColumns) {
            rows.column(column).setNull(NONE);
        }
    }

    /** The rows, each at its slot. */
    public Batch rows() {
        return rows;
    }

    public int size() {
        return size;
    }

    public int first(int list) {
        return list < firsts.length ? firsts[list] : NONE;
    }

    public int next(int slot) {
        return nexts[slot];
    }

    /** Adds a row to the end of a list, and returns its slot. */
    public int add(int list, Batch from, int row) {
        if (!firstInFirstOut && size >= chainFirsts.length) {
            chainShift--;
            rechain(chainFirsts.length * 2);
        }
        int slot = free.size() > 0 ? free.removeLast() : newSlot();
        rows.copyRow(slot, from, row);
        if (hasObjects) {
            objectBytes += Footprint.objects(rows, slot, slot + 1);
        }
        if (list >= firsts.length) {
            firsts = Ints.atLeast(firsts, list + 1);
            lasts = Ints.atLeast(lasts, firsts.length);
        }
        int last = lasts[list];
        nexts[slot] = NONE;
        previous[slot] = last;
        if (last == NONE) {
            firsts[list] = slot;
        } else {
            nexts[last] = slot;
        }
        lasts[list] = slot;
        if (!firstInFirstOut) {
            chain(slot);
        }
        size++;
        return slot;
    }

    private int newSlot() {
        int slot = rows.addRow();
        nexts = Ints.atLeast(nexts, slot + 1);
        previous = Ints.atLeast(previous, slot + 1);
        if (!firstInFirstOut) {
            chainNexts = Ints.atLeast(chainNexts, slot + 1);
        }
        return slot;
    }

    /** Removes the oldest equal row and returns its slot, or {@link #NONE}. Equal rows must share a list. */
    public int remove(int list, Batch from, int row) {
        int slot = firstInFirstOut ? first(list) : unchain(from, row);
        if (slot != NONE) {
            unlink(list, slot);
        }
        return slot;
    }

    /** Removes the rows whose slots pass a test. The test may act on its verdict, and hears the list as well. */
    public void removeIf(SlotTest test) {
        for (int list = 0; list < firsts.length; list++) {
            for (int slot = firsts[list]; slot != NONE; slot = nexts[slot]) {
                if (test.passes(list, slot)) {
                    unlink(list, slot);
                }
            }
        }
        if (!firstInFirstOut) {
            rechain(chainFirsts.length);
        }
    }

    /** Removes the row in a slot of a list. The bag must be first in, first out, so that no hash chain has the row. */
    public void removeAt(int list, int slot) {
        unlink(list, slot);
    }

    private void unlink(int list, int slot) {
        int before = previous[slot];
        int after = nexts[slot];
        if (before == NONE) {
            firsts[list] = after;
        } else {
            nexts[before] = after;
        }
        if (after == NONE) {
            lasts[list] = before;
        } else {
            previous[after] = before;
        }
        removed.add(slot);
        size--;
    }

    /** Frees the slots of removed rows. */
    public void reclaim() {
        while (removed.size() > 0) {
            int slot = removed.removeLast();
            if (hasObjects) {
                objectBytes -= Footprint.objects(rows, slot, slot + 1);
                rows.releaseObjects(slot);
            }
            free.add(slot);
        }
    }

    /** Adds every row's slot to {@code slots}, list by list. */
    public void collect(Ints slots) {
        for (int first : firsts) {
            for (int slot = first; slot != NONE; slot = nexts[slot]) {
                slots.add(slot);
            }
        }
    }

    /** A copy of every row, in the order of {@link #collect}. */
    public Batch toBatch() {
        Ints slots = new Ints();
        collect(slots);
        Batch all = new Batch(rows.types(), size);
        all.addRows(rows, slots.array(), size);
        return all;
    }

    /** Adds all of a batch's rows to list 0. */
    public void addAll(Batch from) {
        for (int row = 0; row < from.size(); row++) {
            add(0, from, row);
        }
    }

    public long bytes() {
        long links = 2L * firsts.length + 2L * nexts.length + 2L * chainFirsts.length + chainNexts.length;
        return Footprint.arrays(rows) + objectBytes + 4 * links;
    }

    private void chain(int slot) {
        int chain = RowHash.of(rows, allColumns, slot) >>> chainShift;
        chainNexts[slot] = NONE;
        if (chainFirsts[chain] == NONE) {
            chainFirsts[chain] = slot;
        } else {
            chainNexts[chainLasts[chain]] = slot;
        }
        chainLasts[chain] = slot;
    }

    private int unchain(Batch from, int row) {
        int chain = RowHash.of(from, allColumns, row) >>> chainShift;
        int before = NONE;
        for (int slot = chainFirsts[chain]; slot != NONE; before = slot, slot = chainNexts[slot]) {
            if (RowHash.same(rows, slot, from, row, allColumns)) {
                if (before == NONE) {
                    chainFirsts[chain] = chainNexts[slot];
                } else {
                    chainNexts[before] = chainNexts[slot];
                }
                if (chainLasts[chain] == slot) {
                    chainLasts[chain] = before;
                }
                return slot;
            }
        }
        return NONE;
    }

    private void rechain(int chains) {
        chainFirsts = new int[chains];
        chainLasts = new int[chains];
        Ints slots = new Ints();
        collect(slots);
        for (int i = 0; i < slots.size(); i++) {
            chain(slots.get(i));
        }
    }
}
