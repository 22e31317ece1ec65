package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import java.util.BitSet;

/**
 * For a condition that is keys and at most one inequality. Whether a left row has a match then depends only on the first
 * right row of its key, which is the extreme one if there is an inequality. A change on the right that leaves that row
 * in place costs nothing more, and one that replaces it touches only the left rows between the old and the new.
 */
final class KeyMatcher extends Matcher {
    /** Whether it matters which row matches, and whether it is the only one. There is then no inequality. */
    private final boolean single;

    private final BitSet touched = new BitSet();

    /** For each key that this step has touched: the key, and its first slot and count before that. */
    private final Ints before = new Ints();

    KeyMatcher(
            SemiJoin.Match match, Batch leftRows, Batch rightRows, Ints unsettled, boolean single, Bindings bindings) {
        super(match, leftRows, rightRows, unsettled, bindings);
        this.single = single;
    }

    @Override
    void rightChanges(Round round, long step, byte op, int slot) {
        int key = right.key(slot);
        if (!touched.get(key)) {
            touched.set(key);
            before.add(key);
            before.add(right.index.first(key));
            before.add(countOfKey(key));
        }
    }

    @Override
    void rightChanged() {
        for (int i = 0; i < before.size(); i += 3) {
            int key = before.get(i);
            int oldFirst = before.get(i + 1);
            int first = right.index.first(key);
            int count = countOfKey(key);
            if (left.index instanceof SlotTrees ordered) {
                Column extremes = right.rows.column(right.boundColumns[0]);
                ordered.searchBetween(key, extremes, oldFirst, first, unsettled);
                ordered.searchBetween(key, extremes, first, oldFirst, unsettled);
            } else if (count != before.get(i + 2) || (single && count == 1 && first != oldFirst)) {
                left.index.search(key, right.rows, right.boundColumns, first, unsettled);
            }
            touched.clear(key);
        }
        before.clear();
    }

    private int countOfKey(int key) {
        int first = right.index.first(key);
        if (first == RowBag.NONE) {
            return 0;
        }
        return single && ((SlotLists) right.index).next(first) != RowBag.NONE ? MANY : 1;
    }

    @Override
    int count(int slot) {
        int key = left.key(slot);
        if (key == IndexedSide.NO_KEY) {
            return 0;
        } else if (left.index instanceof SlotTrees ordered) {
            int extreme = right.index.first(key);
            Column extremes = right.rows.column(right.boundColumns[0]);
            return extreme != RowBag.NONE && ordered.isWithin(slot, extremes, extreme) ? 1 : 0;
        }
        return countOfKey(key);
    }
}
