package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.runtime.state.Ints;
import io.felucca.value.Footprint;

/** What a {@link SemiJoin} has reported for each left slot, and the round's changes to that. */
final class Verdicts {
    /** The verdict on a row that has entered in this step. Any other is a count of matches, or {@link #UNKNOWN}. */
    static final int PENDING = -1;

    /** A mark that is NULL. No join tells both this and {@link Matcher#MANY}. */
    static final int UNKNOWN = Matcher.MANY;

    private final SemiJoin.Kind kind;
    private final int leftWidth;
    private int[] verdicts = {};

    /** At each left slot, the columns that are shown of its only match, or NULLs. */
    private final Batch shown;

    private long objectBytes;
    private final Ints outSlots = new Ints();
    private final Batch out;

    Verdicts(SemiJoin.Spec spec) {
        kind = spec.kind();
        leftWidth = spec.left().shown();
        shown = new Batch(spec.right().types().subList(0, spec.right().shown()), 0);
        out = new Batch(spec.types(), 0);
    }

    void beginRound() {
        out.clear();
        outSlots.clear();
    }

    void enter(int slot) {
        verdicts = Ints.atLeast(verdicts, slot + 1);
        verdicts[slot] = PENDING;
        shown.reserve(slot + 1);
    }

    /** Reports a verdict if it is new. {@code match} is the only matching row of {@code right}, or one of NULLs. */
    void settle(int slot, int verdict, Batch right, int match, long time, long step) {
        if (verdict == verdicts[slot] && showsSame(slot, right, match)) {
            return;
        }
        retract(slot, time, step);
        set(slot, verdict, right, match);
        emit(Op.INSERT, slot, time, step);
    }

    private boolean showsSame(int slot, Batch right, int match) {
        for (int i = 0; i < shown.width(); i++) {
            if (!shown.column(i).sameValue(slot, right.column(i), match)) {
                return false;
            }
        }
        return true;
    }

    void set(int slot, int verdict, Batch right, int match) {
        verdicts[slot] = verdict;
        shown.copyRow(slot, right, match);
        objectBytes += Footprint.objects(shown, slot, slot + 1);
    }

    void retract(int slot, long time, long step) {
        if (verdicts[slot] != PENDING) {
            emit(Op.DELETE, slot, time, step);
            forget(slot);
        }
    }

    void forget(int slot) {
        objectBytes -= Footprint.objects(shown, slot, slot + 1);
        shown.releaseObjects(slot);
    }

    private void emit(byte op, int slot, long time, long step) {
        int verdict = verdicts[slot];
        if ((kind == SemiJoin.Kind.SEMI && verdict != 1) || (kind == SemiJoin.Kind.ANTI && verdict != 0)) {
            return;
        }
        int row = out.addChange(op, time, step);
        outSlots.add(slot);
        for (int i = 0; i < shown.width(); i++) {
            out.column(leftWidth + i).copy(row, shown.column(i), slot);
        }
        if (kind == SemiJoin.Kind.MARK && verdict == UNKNOWN) {
            out.column(out.width() - 1).setNull(row);
        } else if (kind == SemiJoin.Kind.MARK || kind == SemiJoin.Kind.SINGLE) {
            out.column(out.width() - 1).setLong(row, verdict);
        }
    }

    /** The room that the round's changes take so far. */
    long outputBytes() {
        return out.size() * (21L + 8L * out.width());
    }

    Batch endRound(Batch leftRows) {
        for (int i = 0; i < leftWidth; i++) {
            out.column(i).gather(0, leftRows.column(i), outSlots.array(), outSlots.size());
        }
        return out;
    }

    int verdict(int slot) {
        return verdicts[slot];
    }

    /** A copy of what is shown for some slots. */
    Batch shown(Ints slots) {
        Batch copy = new Batch(shown.types(), slots.size());
        copy.addRows(shown, slots.array(), slots.size());
        return copy;
    }

    long bytes() {
        return 4L * verdicts.length + Footprint.arrays(shown) + objectBytes;
    }
}
