package io.felucca.runtime.predicate;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.DueQueue;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import java.util.List;

/**
 * The {@code FOR} of a predicate window: lets a key through once it has been in the input for a time without a break. A
 * row that replaces another in one step is no break. It holds only the keys that are still waiting, so a key with a
 * {@code -} that it does not hold is one that has been let through.
 *
 * <pre>
 * for 10:   in   +a1@0  +b1@1  -a1 +a2@4  -b1@5         -a2@15
 *           out                                +a2@10   -a2@15
 * </pre>
 */
public final class HeldFor implements Operator {
    /** The input has at most one row for each key, though it may have it several times. */
    public record Spec(List<Type> types, List<Integer> keys, long millis) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new HeldFor(this);
        }
    }

    private final long millis;
    private final int[] keyColumns;
    private final KeyTable keys;

    /** The rows of each waiting key, in the list that its id numbers. */
    private final RowBag waiting;

    private final DueQueue dues = new DueQueue();

    /** The keys that were let through, and that the present step has a {@code -} for. */
    private boolean[] passing = {};

    private final Batch out;
    private int[] ids = {};
    private long arrived;

    private HeldFor(Spec spec) {
        millis = spec.millis();
        keyColumns = Ints.toArray(spec.keys());
        keys = new KeyTable(spec.keys().stream().map(spec.types()::get).toList());
        waiting = new RowBag(spec.types(), true);
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        findKeys(in);
        long[] steps = in.steps();
        for (int from = 0, to; from < in.size(); from = to) {
            to = Changes.endOfStep(steps, from, in.size(), steps[from]);
            letThrough(round, in.times()[from], steps[from] - 1);
            apply(in, from, to);
        }
        letThrough(round, round.clock(), Long.MAX_VALUE);
        waiting.reclaim();
        keys.sweep(id -> !dues.contains(id));
        return out;
    }

    private void findKeys(Batch in) {
        ids = Ints.atLeast(ids, in.size());
        keys.assign(in, keyColumns, 0, in.size(), ids);
        if (passing.length < keys.keys().size()) {
            passing = new boolean[keys.keys().capacity()];
        }
    }

    private void apply(Batch in, int from, int to) {
        byte[] ops = in.ops();
        for (int row = from; row < to; row++) {
            if (ops[row] == Op.DELETE && waiting.remove(ids[row], in, row) == RowBag.NONE) {
                passing[ids[row]] = true;
                pass(in, row);
            }
        }
        for (int row = from; row < to; row++) {
            if (ops[row] == Op.INSERT && passing[ids[row]]) {
                pass(in, row);
            } else if (ops[row] == Op.INSERT) {
                add(in, row, in.times()[row] + millis);
            }
        }
        for (int row = from; row < to; row++) {
            passing[ids[row]] = false;
            if (waiting.first(ids[row]) == RowBag.NONE) {
                dues.remove(ids[row]);
            }
        }
    }

    private void pass(Batch in, int row) {
        out.copyRow(out.addChange(in.ops()[row], in.times()[row], in.steps()[row]), in, row);
    }

    private void add(Batch in, int row, long due) {
        waiting.add(ids[row], in, row);
        if (!dues.contains(ids[row])) {
            dues.put(ids[row], due, arrived++);
        }
    }

    private void letThrough(Round round, long throughTime, long throughStep) {
        while (round.phase() == Round.Phase.RUNNING
                && nextDue() <= throughTime
                && round.stepAt(nextDue()) <= throughStep) {
            long due = nextDue();
            int key = dues.first();
            dues.remove(key);
            for (int slot = waiting.first(key); slot != RowBag.NONE; slot = waiting.first(key)) {
                out.copyRow(out.addChange(Op.INSERT, due, round.stepAt(due)), waiting.rows(), slot);
                waiting.remove(key, waiting.rows(), slot);
            }
        }
    }

    @Override
    public long nextDue() {
        return dues.firstDue();
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + waiting.bytes() + dues.bytes();
    }

    /** The waiting rows, each with the time at which it is due. */
    @Override
    public List<Batch> save() {
        Batch saved = new Batch(out.types(), waiting.size());
        for (int key : dues.inOrder()) {
            for (int slot = waiting.first(key); slot != RowBag.NONE; slot = waiting.next(slot)) {
                saved.copyRow(saved.addChange(Op.INSERT, dues.dueOf(key), 0), waiting.rows(), slot);
            }
        }
        return List.of(saved);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch saved = state.get(0);
        findKeys(saved);
        for (int row = 0; row < saved.size(); row++) {
            add(saved, row, saved.times()[row]);
        }
    }
}
