package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins two changing inputs. In each step it applies both sides' deletes before either's inserts, and settles padded
 * rows last, so that no row enters only to leave again. A side with a {@link Horizon} forgets its old rows, and retracts
 * nothing for them.
 *
 * <pre>
 * left    +a               -a +b
 * right        +x                       -x
 * out          +(a, x)     -(a, x) +(b, x)   -(b, x)
 * </pre>
 */
public final class HashJoin implements Operator {
    /** An inner join that nobody needs the {@code -} rows of may say so with {@code emitsDeletes}. */
    public record Spec(
            JoinInput left, JoinInput right, @Nullable Code<PairCondition> condition, boolean emitsDeletes)
            implements Shareable {
        @Override
        public Operator create(Bindings bindings) {
            return new HashJoin(this, bindings);
        }
    }

    private final KeyTable keys;
    private final JoinSide left;
    private final JoinSide right;
    private final PairTest test;
    private final Ints candidates = new Ints();
    private final Pairs pairs;
    private final boolean emitsDeletes;
    private long time;
    private long step;

    private HashJoin(Spec spec, Bindings bindings) {
        keys = new KeyTable(spec.left().keyTypes());
        left = new JoinSide(spec.left(), spec.right().preserved(), bindings);
        right = new JoinSide(spec.right(), spec.left().preserved(), bindings);
        pairs = new Pairs(spec.left(), spec.right());
        test = new PairTest(spec.condition(), bindings);
        emitsDeletes = spec.emitsDeletes();
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        sweep(round, true);
        left.begin(inputs[0], keys);
        right.begin(inputs[1], keys);
        while ((step = Math.min(left.nextStep(), right.nextStep())) != Long.MAX_VALUE) {
            enterStep(left);
            enterStep(right);
            applyDeletes(round, left, right);
            applyDeletes(round, right, left);
            applyInserts(round, left, right);
            applyInserts(round, right, left);
            settlePadding(round, left);
            settlePadding(round, right);
        }
        Batch out = pairs.finish(left.rows.rows(), right.rows.rows());
        sweep(round, false);
        left.rows.reclaim();
        right.rows.reclaim();
        keys.sweep(id -> left.rows.first(id) == RowBag.NONE && right.rows.first(id) == RowBag.NONE);
        return out;
    }

    private void sweep(Round round, boolean before) {
        if (left.sweeper != null) {
            left.sweeper.sweep(round, before);
        }
        if (right.sweeper != null) {
            right.sweeper.sweep(round, before);
        }
    }

    private void enterStep(JoinSide side) {
        side.from = side.to;
        side.to = Changes.endOfStep(side.changes.steps(), side.from, side.changes.size(), step);
        if (side.to > side.from) {
            time = side.changes.times()[side.from];
        }
    }

    private void applyDeletes(Round round, JoinSide side, JoinSide other) {
        for (int row = side.from; row < side.to; row++) {
            if (side.changes.ops()[row] != Op.DELETE) {
                continue;
            }
            int slot = side.remove(row);
            if (emitsDeletes) {
                probe(round, Op.DELETE, side, row, slot, other);
            }
            if (side.counted) {
                side.setMatches(slot, -1);
            }
        }
    }

    private void applyInserts(Round round, JoinSide side, JoinSide other) {
        for (int row = side.from; row < side.to; row++) {
            if (side.changes.ops()[row] != Op.INSERT) {
                continue;
            }
            int slot = side.add(row);
            int matches = probe(round, Op.INSERT, side, row, slot, other);
            if (side.counted) {
                side.setMatches(slot, matches);
            }
        }
    }

    /** Emits a change with each row that it matches, and returns how many those are. */
    private int probe(Round round, byte op, JoinSide side, int row, int slot, JoinSide other) {
        int found = other.rows.first(side.ids[row]);
        if (found == RowBag.NONE || Pairs.hasNull(side.changes, side.required, row)) {
            return 0;
        }
        int matches = 0;
        if (other.searched == null) {
            for (; found != RowBag.NONE; found = other.rows.next(found)) {
                if (!Pairs.hasNull(other.rows.rows(), other.guards, found)) {
                    matches += pair(round, op, slot, other, found);
                }
            }
            return matches;
        }
        candidates.clear();
        other.searched.search(side.ids[row], side.changes, side.boundColumns, row, candidates);
        for (int i = 0; i < candidates.size(); i++) {
            matches += pair(round, op, slot, other, candidates.get(i));
        }
        return matches;
    }

    /** Emits a change with one row of the other side if they match, and returns 1 if they do. */
    private int pair(Round round, byte op, int slot, JoinSide other, int found) {
        int leftSlot = other == right ? slot : found;
        int rightSlot = other == right ? found : slot;
        if ((other.sweeper != null && other.sweeper.isPast(found, time))
                || !test.passes(round, op, step, left.rows.rows(), leftSlot, right.rows.rows(), rightSlot)) {
            return 0;
        }
        pairs.add(round, op, time, step, leftSlot, rightSlot);
        if (other.counted) {
            other.setMatches(found, other.matches[found] + (op == Op.INSERT ? 1 : -1));
        }
        return 1;
    }

    private void settlePadding(Round round, JoinSide side) {
        for (int i = 0; i < side.unsettled.size(); i++) {
            int slot = side.unsettled.get(i);
            boolean unmatched = side.matches[slot] == 0;
            if (unmatched != side.padded.get(slot)) {
                side.padded.flip(slot);
                byte op = unmatched ? Op.INSERT : Op.DELETE;
                pairs.add(round, op, time, step, side == left ? slot : RowBag.NONE, side == left ? RowBag.NONE : slot);
            }
        }
        side.unsettled.clear();
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + left.bytes() + right.bytes();
    }

    /** Each side's rows, with a last column for how many rows each matches. */
    @Override
    public List<Batch> save() {
        return List.of(save(left), save(right));
    }

    private static Batch save(JoinSide side) {
        Ints slots = new Ints();
        side.rows.collect(slots);
        Column matches = new Column(Type.INTEGER, slots.size());
        for (int row = 0; side.counted && row < slots.size(); row++) {
            matches.setLong(row, side.matches[slots.get(row)]);
        }
        Batch rows = side.rows.toBatch();
        Column[] columns = new Column[rows.width() + 1];
        Arrays.setAll(columns, i -> i < rows.width() ? rows.column(i) : matches);
        return new Batch(columns, rows.size());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        restore(left, state.get(0));
        restore(right, state.get(1));
    }

    private void restore(JoinSide side, Batch saved) {
        side.begin(saved, keys);
        for (int row = 0; row < saved.size(); row++) {
            int slot = side.add(row);
            if (side.counted) {
                side.setMatches(slot, (int) saved.column(saved.width() - 1).getLong(row));
                side.padded.set(slot, side.preserved && side.matches[slot] == 0);
            }
        }
        side.unsettled.clear();
    }
}
