package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import java.util.BitSet;

/** The rows that a {@link HashJoin} holds for one input, listed by key, and where it stands in that input's changes. */
final class JoinSide {
    final RowBag rows;
    final int[] keyColumns;
    final boolean preserved;

    /** For a preserved side: the slots whose padded row is in the answer. */
    final BitSet padded = new BitSet();

    /** For a preserved side: the slots that may need their padded row added or removed when the step ends. */
    final Ints unsettled = new Ints();

    /** For a preserved side: how many rows each slot matches, or -1 once it has left. */
    int[] matches = {};

    Batch changes;
    int[] ids = {};

    /** The current step's changes run from {@code from} up to {@code to}. */
    int from;

    int to;

    JoinSide(JoinInput input, boolean padsOther) {
        rows = new RowBag(input.types(), input.firstInFirstOut());
        keyColumns = Ints.toArray(input.keys());
        preserved = input.preserved();
        changes = new Batch(input.types(), 0);
        if (padsOther) {
            rows.padWithNulls();
        }
    }

    void begin(Batch changes, KeyTable keys) {
        this.changes = changes;
        ids = Ints.atLeast(ids, changes.size());
        keys.assign(changes, keyColumns, 0, changes.size(), ids);
        from = 0;
        to = 0;
    }

    /** The step of the next change, or the greatest long if there is none. */
    long nextStep() {
        return to < changes.size() ? changes.steps()[to] : Long.MAX_VALUE;
    }

    void setMatches(int slot, int count) {
        matches = Ints.atLeast(matches, slot + 1);
        matches[slot] = count;
        unsettled.add(slot);
    }

    long bytes() {
        return rows.bytes() + 4L * matches.length;
    }
}
