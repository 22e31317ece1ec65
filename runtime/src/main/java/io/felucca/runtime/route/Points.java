package io.felucca.runtime.route;

import io.felucca.api.Column;
import io.felucca.runtime.state.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The branches that hold each single value of one column. Rows are first sorted by value in plain arrays, since the
 * branches lie all over the heap, and only then given to them.
 */
final class Points<M> {
    private static final int NONE = 0;

    /** Each value's id, from 1. */
    private final Map<Object, Integer> ids = new HashMap<>(2);

    /** The same, for a primitive column. */
    private final NumberIds numberIds = new NumberIds();

    private final List<List<Branch<M>>> branches = new ArrayList<>(List.of(List.of()));
    private final Ints freeIds = new Ints();

    /** By id; all 0 between calls. */
    private int[] places = new int[2];

    void add(Object key, Branch<M> branch) {
        int id = idOf(key);
        if (id == NONE) {
            id = newId();
            if (key instanceof Long number) {
                numberIds.put(number, id);
            } else {
                ids.put(key, id);
            }
        }
        branches.get(id).add(branch);
    }

    void remove(Object key, Branch<M> branch) {
        int id = idOf(key);
        branches.get(id).remove(branch);
        if (branches.get(id).isEmpty()) {
            freeIds.add(id);
            if (key instanceof Long number) {
                numberIds.remove(number);
            } else {
                ids.remove(key);
            }
        }
    }

    /** As {@link Fork#deal}. */
    long deal(Column column, int[] rows, long most, List<Branch<M>> reached) {
        int[] idOfRow = idsOf(column, rows);
        Ints seen = new Ints();
        int[] sorted = sortByIds(rows, idOfRow, seen);
        long dealt = 0;
        for (int i = 0, from = 0; i < seen.size(); i++) {
            int id = seen.get(i);
            for (Branch<M> branch : branches.get(id)) {
                if (dealt <= most) {
                    branch.addAll(sorted, from, places[id], reached);
                    dealt += places[id] - from;
                }
            }
            from = places[id];
            places[id] = 0;
        }
        return dealt;
    }

    /** A counting sort. It lists the ids in their order in {@code seen}, and leaves each one's end in its place. */
    private int[] sortByIds(int[] rows, int[] idOfRow, Ints seen) {
        for (int id : idOfRow) {
            if (places[id]++ == 0) {
                seen.add(id);
            }
        }
        for (int i = 0, start = 0; i < seen.size(); i++) {
            int size = places[seen.get(i)];
            places[seen.get(i)] = start;
            start += size;
        }
        int[] sorted = new int[idOfRow.length];
        for (int i = 0; i < idOfRow.length; i++) {
            sorted[places[idOfRow[i]]++] = rows[i];
        }
        return sorted;
    }

    private int[] idsOf(Column column, int[] rows) {
        int[] found = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            if (!column.isPrimitive()) {
                found[i] = ids.getOrDefault(column.objects()[rows[i]], NONE);
            } else if (!column.isNull(rows[i])) {
                found[i] = numberIds.get(ValueSet.longKey(column, rows[i]));
            }
        }
        return found;
    }

    private int idOf(Object key) {
        return key instanceof Long number ? numberIds.get(number) : ids.getOrDefault(key, NONE);
    }

    private int newId() {
        if (freeIds.size() > 0) {
            return freeIds.removeLast();
        }
        branches.add(new ArrayList<>(1));
        places = Ints.atLeast(places, branches.size());
        return branches.size() - 1;
    }
}
