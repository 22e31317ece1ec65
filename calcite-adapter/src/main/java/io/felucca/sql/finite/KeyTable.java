package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import java.util.List;
import java.util.Objects;

/** Numbers distinct keys from 0, in the order of their arrival. A key is the leading columns of a row. */
final class KeyTable {
    static final int ABSENT = -1;

    private final Batch keys;
    private final Run.Allowance memory;

    /** Open addressing: each slot has a key's number plus one, and at most half are in use. */
    private int[] slots = new int[16];

    KeyTable(List<Type> types, Run.Allowance memory) {
        this.keys = new Batch(types, 0);
        this.memory = memory;
    }

    /** The keys, each in the row with its number. */
    Batch keys() {
        return keys;
    }

    int find(Batch batch, int row) {
        return slots[slot(batch, row)] - 1;
    }

    /** The number of a key, which is added if it is new. */
    int add(Batch batch, int row) {
        int slot = slot(batch, row);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        int number = keys.addRow();
        keys.copyRow(number, batch, row);
        memory.take(Rows.bytes(keys, number, number + 1));
        slots[slot] = number + 1;
        if (2 * keys.size() > slots.length) {
            slots = new int[2 * slots.length];
            for (int i = 0; i < keys.size(); i++) {
                slots[slot(keys, i)] = i + 1;
            }
        }
        return number;
    }

    /** Adds a key, and says whether it was new. */
    boolean addNew(Batch batch, int row) {
        int next = keys.size();
        return add(batch, row) == next;
    }

    private int slot(Batch batch, int row) {
        long hash = 0;
        for (int i = 0; i < keys.width(); i++) {
            Column column = batch.column(i);
            hash = (hash + (column.isPrimitive() ? column.getLong(row) : Objects.hashCode(column.get(row))))
                    * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 32;
        }
        int mask = slots.length - 1;
        int slot = (int) ((hash * 0x9E3779B97F4A7C15L) >>> 33) & mask;
        while (slots[slot] != 0 && !matches(slots[slot] - 1, batch, row)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean matches(int number, Batch batch, int row) {
        for (int i = 0; i < keys.width(); i++) {
            if (!keys.column(i).sameValue(number, batch.column(i), row)) {
                return false;
            }
        }
        return true;
    }
}
