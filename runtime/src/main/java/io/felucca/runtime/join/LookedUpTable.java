package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import io.felucca.runtime.state.RowHash;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** One table of a {@link StarLookup}: its rows by key, and what it has found for the present round's stream rows. */
final class LookedUpTable {
    private final int[] streamColumns;
    private final int[] keyColumns;
    private final int[] soughtColumns;
    private final KeyTable keys;
    private final RowBag rows;
    private final Batch sought;
    private Batch changes;
    private int nextChange;
    private int[] changeKeys = {};
    private int[] soughtKeys = {};

    /** By stream row, the slot of its first match. */
    private int[] firstMatches = {};

    LookedUpTable(MultiJoin.Input stream, MultiJoin.Input table) {
        List<Integer> shared = table.keys().keySet().stream().sorted().toList();
        streamColumns = columns(stream, shared);
        keyColumns = columns(table, shared);
        soughtColumns = RowHash.allOf(shared.size());
        keys = new KeyTable(types(table, keyColumns));
        rows = new RowBag(table.types(), false);
        sought = new Batch(types(stream, streamColumns), 0);
        changes = new Batch(table.types(), 0);
    }

    private static int[] columns(MultiJoin.Input input, List<Integer> keys) {
        return keys.stream()
                .mapToInt(key -> Objects.requireNonNull(input.keys().get(key)))
                .toArray();
    }

    private static List<Type> types(MultiJoin.Input input, int[] columns) {
        return Arrays.stream(columns).mapToObj(input.types()::get).toList();
    }

    void begin(Batch next, int streamRows) {
        changes = next;
        nextChange = 0;
        changeKeys = Ints.atLeast(changeKeys, next.size());
        keys.assign(next, keyColumns, 0, next.size(), changeKeys);
        firstMatches = Ints.atLeast(firstMatches, streamRows);
    }

    /** Applies the changes up to and including a step, and returns the step of the next, or the greatest long. */
    long changeThrough(long step) {
        for (; nextChange < changes.size() && changes.steps()[nextChange] <= step; nextChange++) {
            if (Pairs.hasNull(changes, keyColumns, nextChange)) {
                continue;
            }
            if (changes.ops()[nextChange] == Op.INSERT) {
                rows.add(changeKeys[nextChange], changes, nextChange);
            } else {
                rows.remove(changeKeys[nextChange], changes, nextChange);
            }
        }
        return nextChange < changes.size() ? changes.steps()[nextChange] : Long.MAX_VALUE;
    }

    /** Keeps, of the first {@code count} selected rows, those that have a match, and returns how many they are. */
    int lookUp(Batch in, int[] selected, int count) {
        sought.clear();
        sought.reserve(count);
        for (int i = 0; i < streamColumns.length; i++) {
            sought.column(i).gather(0, in.column(streamColumns[i]), selected, count);
        }
        sought.setSize(count);
        soughtKeys = Ints.atLeast(soughtKeys, count);
        keys.find(sought, soughtColumns, soughtKeys);
        int found = 0;
        for (int i = 0; i < count; i++) {
            int first = soughtKeys[i] == KeyTable.ABSENT ? RowBag.NONE : rows.first(soughtKeys[i]);
            if (first != RowBag.NONE) {
                firstMatches[selected[i]] = first;
                selected[found++] = selected[i];
            }
        }
        return found;
    }

    int firstMatch(int streamRow) {
        return firstMatches[streamRow];
    }

    int next(int slot) {
        return rows.next(slot);
    }

    /** The rows, each at its slot. One that has left can be read until {@link #finish}. */
    Batch rows() {
        return rows.rows();
    }

    /** Applies the round's remaining changes. */
    void finish() {
        changeThrough(Long.MAX_VALUE);
        rows.reclaim();
        keys.sweep(key -> rows.first(key) == RowBag.NONE);
    }

    Batch toBatch() {
        return rows.toBatch();
    }

    long bytes() {
        return keys.bytes() + rows.bytes();
    }
}
