package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The rows that a join holds for one input, listed by key, and where it stands in that input's changes. */
final class JoinSide {
    final RowBag rows;
    final boolean preserved;

    /** Whether {@link #matches} is kept. */
    final boolean counted;

    /** If the condition has inequalities or a threshold of similarity, the rows that can have a partner. */
    final @Nullable SlotIndex searched;

    final int[] boundColumns;
    final int[] required;
    final int[] guards;
    final @Nullable Sweeper sweeper;
    private final int[] keyColumns;

    /** If the rows are searched, the key of each slot. */
    private int[] keysOfSlots = {};

    /** For a preserved side: the slots whose padded row is in the answer. */
    final BitSet padded = new BitSet();

    /** For a preserved side: the slots that may need their padded row added or removed when the step ends. */
    final Ints unsettled = new Ints();

    /** How many rows each slot matches, or -1 once it has left. */
    int[] matches = {};

    Batch changes;
    int[] ids = {};

    /** The current step's changes run from {@code from} up to {@code to}. */
    int from;

    int to;

    JoinSide(JoinInput input, boolean padsOther, Bindings bindings) {
        rows = new RowBag(input.types(), input.firstInFirstOut());
        keyColumns = Ints.toArray(input.keys());
        preserved = input.preserved();
        changes = new Batch(input.types(), 0);
        Access access = input.access();
        Horizon horizon = input.horizon();
        counted = preserved || (horizon != null && horizon.waitsForPartners());
        searched = access.searches() ? SlotIndex.of(rows.rows(), access, bindings) : null;
        boundColumns = access.boundColumns();
        required = Ints.toArray(access.required());
        guards = access.guards();
        sweeper = Sweeper.of(horizon, rows, slot -> matches[slot] > 0, this::forget);
        if (padsOther) {
            rows.padWithNulls();
        }
    }

    void begin(Batch changes, KeyTable keys) {
        this.changes = changes;
        ids = Ints.atLeast(ids, changes.size());
        keys.assign(changes, keyColumns, 0, changes.size(), ids);
        if (searched != null) {
            searched.expect(changes, boundColumns);
        }
        from = 0;
        to = 0;
    }

    /** The step of the next change, or the greatest long if there is none. */
    long nextStep() {
        return to < changes.size() ? changes.steps()[to] : Long.MAX_VALUE;
    }

    /** Adds one of the changes' rows, and returns its slot. */
    int add(int row) {
        int slot = rows.add(ids[row], changes, row);
        if (searched != null && !Pairs.hasNull(changes, required, row)) {
            keysOfSlots = Ints.atLeast(keysOfSlots, slot + 1);
            keysOfSlots[slot] = ids[row];
            searched.add(ids[row], slot);
        }
        return slot;
    }

    /** Removes the row that one of the changes deletes, and returns its slot. */
    int remove(int row) {
        int slot = rows.remove(ids[row], changes, row);
        unindex(slot);
        return slot;
    }

    private void forget(int slot) {
        unindex(slot);
        padded.clear(slot);
    }

    private void unindex(int slot) {
        if (searched != null && !Pairs.hasNull(rows.rows(), required, slot)) {
            searched.remove(keysOfSlots[slot], slot);
        }
    }

    void setMatches(int slot, int count) {
        matches = Ints.atLeast(matches, slot + 1);
        matches[slot] = count;
        if (preserved) {
            unsettled.add(slot);
        }
    }

    long bytes() {
        return rows.bytes() + 4L * (matches.length + keysOfSlots.length) + (searched == null ? 0 : searched.bytes());
    }
}
