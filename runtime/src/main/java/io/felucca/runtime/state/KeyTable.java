package io.felucca.runtime.state;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.value.Footprint;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Gives each distinct key a small number, its id, by which operators index their own arrays. NULL is a value like any
 * other here. It works a batch at a time, so that the cache misses of neighbouring rows overlap.
 */
public final class KeyTable {
    /** The id of a key that {@link #find} did not find. */
    public static final int ABSENT = -1;

    /** Room is made for this many new keys at a time, so that the inner loop need not check. */
    private static final int PLAIN_RUN = 64;

    private static final int FEWEST_TO_SWEEP = 4096;
    private static final long FEWEST_BYTES_TO_SWEEP = 1 << 20;

    private final Batch keys;
    private final Ints freeIds = new Ints();

    /** Open addressing, at most half full. An entry is a hash above an id plus one; 0 is empty. */
    private long[] slots = new long[16];

    private int shift = 28;
    private int size;
    private long objectBytes;
    private int sweepAtSize = FEWEST_TO_SWEEP;
    private long sweepAtBytes = FEWEST_BYTES_TO_SWEEP;

    public KeyTable(List<Type> types) {
        keys = new Batch(types, 4);
    }

    /** The keys, with each in the row numbered by its id. Every id is below this batch's size. */
    public Batch keys() {
        return keys;
    }

    /** Puts the id of each row from {@code from} up to {@code to} in {@code ids[row]}, adding the keys that are new. */
    public void assign(Batch rows, int[] columns, int from, int to, int[] ids) {
        lookUp(rows, columns, from, to, ids, true);
    }

    /** As {@link #assign} for all rows, but gives {@link #ABSENT} for a new key. */
    public void find(Batch rows, int[] columns, int[] ids) {
        lookUp(rows, columns, 0, rows.size(), ids, false);
    }

    /** The ids of those of some keys that are known. The batch has just the key's columns. */
    public int[] idsOf(Batch wanted) {
        int[] ids = new int[wanted.size()];
        find(wanted, RowHash.allOf(wanted.width()), ids);
        return Arrays.stream(ids).filter(id -> id != ABSENT).toArray();
    }

    private void lookUp(Batch rows, int[] columns, int from, int to, int[] ids, boolean add) {
        if (columns.length == 0 && size == 1) {
            Arrays.fill(ids, from, to, 0);
        } else if (columns.length == 1 && isPlain(rows.column(columns[0])) && isPlain(keys.column(0))) {
            for (int row = from; row < to; row += PLAIN_RUN) {
                lookUpPlain(rows.column(columns[0]).longs(), row, Math.min(to, row + PLAIN_RUN), ids, add);
            }
        } else {
            for (int row = from; row < to; row++) {
                ids[row] = RowHash.of(rows, columns, row);
            }
            for (int row = from; row < to; row++) {
                int id = probe(ids[row], rows, columns, row);
                ids[row] = id == ABSENT && add ? insert(ids[row], rows, columns, row) : id;
            }
        }
    }

    private static boolean isPlain(Column column) {
        return column.isPrimitive() && column.nulls() == null;
    }

    /** The usual case, of one primitive column with no NULLs. */
    private void lookUpPlain(long[] values, int from, int to, int[] ids, boolean add) {
        if (add) {
            reserve(to - from);
        }
        long[] table = slots;
        long[] known = keys.column(0).longs();
        int tableShift = shift;
        for (int row = from; row < to; row++) {
            long value = values[row];
            int hash = RowHash.finish(RowHash.mix(0, value));
            int slot = (hash >>> tableShift) & (table.length - 1);
            long entry = table[slot];
            while (entry != 0 && (hashOf(entry) != hash || known[idOf(entry)] != value)) {
                slot = (slot + 1) & (table.length - 1);
                entry = table[slot];
            }
            if (entry == 0 && add) {
                int id = newId();
                known[id] = value;
                entry = entry(hash, id);
                table[slot] = entry;
            }
            ids[row] = idOf(entry);
        }
    }

    /** Makes room for so many new keys. */
    private void reserve(int more) {
        keys.reserve(keys.size() + Math.max(0, more - freeIds.size()));
        if ((size + (long) more) * 2 > slots.length) {
            rebuild(Integer.highestOneBit((size + more) * 2 - 1) * 2, kept -> false);
        }
    }

    private int newId() {
        size++;
        return freeIds.size() > 0 ? freeIds.removeLast() : keys.addRow();
    }

    private int probe(int hash, Batch rows, int[] columns, int row) {
        for (int slot = hash >>> shift; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            long entry = slots[slot];
            if (hashOf(entry) == hash && matches(idOf(entry), rows, columns, row)) {
                return idOf(entry);
            }
        }
        return ABSENT;
    }

    private boolean matches(int id, Batch rows, int[] columns, int row) {
        for (int i = 0; i < columns.length; i++) {
            if (!keys.column(i).sameValue(id, rows.column(columns[i]), row)) {
                return false;
            }
        }
        return true;
    }

    private int insert(int hash, Batch rows, int[] columns, int row) {
        reserve(1);
        int id = newId();
        for (int i = 0; i < columns.length; i++) {
            keys.column(i).copy(id, rows.column(columns[i]), row);
        }
        objectBytes += Footprint.objects(keys, id, id + 1);
        place(entry(hash, id));
        return id;
    }

    private void place(long entry) {
        int slot = hashOf(entry) >>> shift;
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
    }

    /**
     * Forgets the keys that are no longer in use, if the table has doubled since it last did. So a key that comes and
     * goes keeps its id, and the cost for each new key is constant.
     */
    public void sweep(IntPredicate unused) {
        if (size >= sweepAtSize || objectBytes >= sweepAtBytes) {
            rebuild(slots.length, unused);
            sweepAtSize = Math.max(Math.max(FEWEST_TO_SWEEP, size * 2), slots.length / 8);
            sweepAtBytes = Math.max(Math.max(FEWEST_BYTES_TO_SWEEP, objectBytes * 2), slots.length);
        }
    }

    private void rebuild(int capacity, IntPredicate unused) {
        long[] old = slots;
        slots = new long[capacity];
        shift = Integer.numberOfLeadingZeros(capacity) + 1;
        for (long entry : old) {
            if (entry != 0 && unused.test(idOf(entry))) {
                free(idOf(entry));
            } else if (entry != 0) {
                place(entry);
            }
        }
    }

    private void free(int id) {
        objectBytes -= Footprint.objects(keys, id, id + 1);
        keys.releaseObjects(id);
        freeIds.add(id);
        size--;
    }

    /** Forgets every key. Until the next sweep, ids then count up from 0 in the order that keys are first seen. */
    public void clear() {
        if (slots.length > 16 * PLAIN_RUN && size * 16 < slots.length) {
            slots = new long[slots.length / 4];
            shift += 2;
        } else {
            Arrays.fill(slots, 0);
        }
        keys.clear();
        freeIds.clear();
        size = 0;
        objectBytes = 0;
    }

    public long bytes() {
        return Footprint.arrays(keys) + objectBytes + 8L * slots.length;
    }

    private static long entry(int hash, int id) {
        return ((long) hash << 32) | (id + 1);
    }

    private static int hashOf(long entry) {
        return (int) (entry >>> 32);
    }

    private static int idOf(long entry) {
        return (int) entry - 1;
    }
}
