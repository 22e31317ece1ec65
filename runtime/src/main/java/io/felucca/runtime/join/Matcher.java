package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;

/**
 * Tells how many right rows each left row matches under one condition, and which left rows that may have changed for.
 * Rows are known by their slots. In a step, the right side changes before new left rows are asked about.
 */
abstract class Matcher {
    /** The count that stands for two or more. */
    static final int MANY = 2;

    final IndexedSide left;
    final IndexedSide right;

    /** The left slots whose matches may have changed in this step. */
    final Ints unsettled;

    private final KeyTable keys;

    Matcher(SemiJoin.Match match, Batch leftRows, Batch rightRows, Ints unsettled, Bindings bindings) {
        left = new IndexedSide(leftRows, match.left(), bindings);
        right = new IndexedSide(rightRows, match.right(), bindings);
        keys = new KeyTable(match.right().keys().stream()
                .map(column -> rightRows.column(column).type())
                .toList());
        this.unsettled = unsettled;
    }

    /** Hears that a right row with a key is about to enter or leave the index. */
    abstract void rightChanges(Round round, long step, byte op, int slot);

    /** Hears that the step's changes to the right side are over. */
    void rightChanged() {}

    /** Hears of a new left row. */
    void leftEnters(Round round, long step, int slot) {}

    /** How many rows a left row matches, up to {@link #MANY}. Unless the join asks for the only one, 1 will do. */
    abstract int count(int slot);

    /** The right slot of a left row's only match. */
    int only(Round round, long step, int slot) {
        return right.index.first(left.key(slot));
    }

    /** What has to be saved for a left row, because it cannot be worked out from the rows that are held. */
    int saved(int slot) {
        return 0;
    }

    void restore(int slot, int saved) {}

    final void begin(Batch leftChanges, Batch rightChanges) {
        left.begin(leftChanges, keys);
        right.begin(rightChanges, keys);
    }

    final void end() {
        keys.sweep(key -> left.index.first(key) == RowBag.NONE && right.index.first(key) == RowBag.NONE);
    }

    long bytes() {
        return keys.bytes() + left.bytes() + right.bytes();
    }
}
