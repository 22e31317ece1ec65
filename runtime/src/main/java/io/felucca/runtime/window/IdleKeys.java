package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code state_ttl}: runs a keyed operator over rows that never leave, and has it forget each key that has had no row
 * for a time. Where keys leave, it cuts the round in two for that operator.
 *
 * <pre>
 * COUNT(*) by k, ttl 10:   in   a@0        a@3                             a@20
 *                          out  +(a, 1)@0  -(a, 1) +(a, 2)@3  -(a, 2)@13   +(a, 1)@20
 * </pre>
 */
public final class IdleKeys implements Operator {
    /** The operator, for how long it keeps a key, and whether the rows that leave with a key are to be reported. */
    public record Spec(KeyedOperator.Spec inner, long millis, boolean retracts) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new IdleKeys(this, bindings);
        }
    }

    /** How far one input of the round has been noted, and how far it has been passed on. */
    private static final class Input {
        int[] ids = {};
        int noted;
        int passed;

        @Nullable
        Batch part;

        Batch nextPart(Batch all) {
            Batch rows = part == null ? new Batch(all.types(), 0) : part;
            part = rows;
            rows.clear();
            addChanges(rows, all, passed, noted - passed);
            passed = noted;
            return rows;
        }
    }

    private final KeyedOperator inner;
    private final long millis;
    private final boolean retracts;
    private final int[] keyColumns;
    private final KeyTable keys;
    private final Recency recency = new Recency();
    private final List<Input> progress = new ArrayList<>();
    private final Batch idle;
    private final Batch out;

    private IdleKeys(Spec spec, Bindings bindings) {
        inner = spec.inner().create(bindings);
        millis = spec.millis();
        retracts = spec.retracts();
        keyColumns = Ints.toArray(spec.inner().keys());
        keys = new KeyTable(spec.inner().keyTypes());
        idle = new Batch(spec.inner().keyTypes(), 0);
        out = new Batch(spec.inner().types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        findKeys(inputs);
        out.clear();
        boolean expires = round.phase() == Round.Phase.RUNNING;
        noteRows(inputs, expires);
        if (!expires || firstIdle() > round.clock()) {
            return inner.process(round, inputs);
        }
        for (long due = firstIdle(); due <= round.clock(); due = firstIdle()) {
            passOn(new PartOfRound(round, due - 1), inputs);
            forget(due, round.stepAt(due));
            noteRows(inputs, true);
        }
        passOn(round, inputs);
        keys.sweep(id -> !recency.contains(id));
        return out;
    }

    private void findKeys(Batch[] inputs) {
        for (int i = 0; i < inputs.length; i++) {
            if (i == progress.size()) {
                progress.add(new Input());
            }
            Input input = progress.get(i);
            input.ids = Ints.atLeast(input.ids, inputs[i].size());
            keys.assign(inputs[i], keyColumns, 0, inputs[i].size(), input.ids);
            input.noted = 0;
            input.passed = 0;
        }
    }

    /** Notes the rows' keys in order of time, perhaps only until a key has to leave. */
    private void noteRows(Batch[] inputs, boolean stopsAtIdleKey) {
        while (true) {
            Input next = null;
            long time = stopsAtIdleKey ? firstIdle() : NEVER;
            for (int i = 0; i < inputs.length; i++) {
                Input input = progress.get(i);
                if (input.noted < inputs[i].size() && inputs[i].times()[input.noted] < time) {
                    next = input;
                    time = inputs[i].times()[input.noted];
                }
            }
            if (next == null) {
                return;
            }
            int id = next.ids[next.noted++];
            if (time != Batch.NO_TIME) {
                recency.touch(id, time);
            }
        }
    }

    private long firstIdle() {
        return recency.isEmpty() ? NEVER : recency.lastTime(recency.oldest()) + millis;
    }

    private void passOn(Round round, Batch[] inputs) {
        Batch[] parts = new Batch[inputs.length];
        Arrays.setAll(parts, i -> progress.get(i).nextPart(inputs[i]));
        Batch changes = inner.process(round, parts);
        addChanges(out, changes, 0, changes.size());
    }

    private void forget(long due, long step) {
        idle.clear();
        while (firstIdle() == due) {
            idle.addRows(keys.keys(), recency.oldest(), 1);
            recency.remove(recency.oldest());
        }
        Batch leaving = inner.forget(idle);
        if (retracts) {
            int from = out.size();
            out.addRows(leaving, 0, leaving.size());
            Changes.stamp(out, from, Op.DELETE, due, step);
        }
    }

    private static void addChanges(Batch to, Batch from, int fromRow, int count) {
        int at = to.size();
        to.addRows(from, fromRow, count);
        System.arraycopy(from.ops(), fromRow, to.ops(), at, count);
        System.arraycopy(from.times(), fromRow, to.times(), at, count);
        System.arraycopy(from.steps(), fromRow, to.steps(), at, count);
    }

    @Override
    public long nextDue() {
        return Math.min(firstIdle(), inner.nextDue());
    }

    @Override
    public long horizon(long from, int budget) {
        return inner.horizon(from, budget);
    }

    @Override
    public long lastReport() {
        return inner.lastReport();
    }

    @Override
    public long stateBytes() {
        return inner.stateBytes() + keys.bytes() + recency.bytes();
    }

    /** The keys with the times of their last rows, and then the operator's own state. */
    @Override
    public List<Batch> save() {
        Batch seen = new Batch(idle.types(), 0);
        for (int id : recency.toArray()) {
            seen.copyRow(seen.addChange(Op.INSERT, recency.lastTime(id), 0), keys.keys(), id);
        }
        return Stream.concat(Stream.of(seen), inner.save().stream()).toList();
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch seen = state.get(0);
        int[] ids = new int[seen.size()];
        keys.assign(seen, RowHash.allOf(seen.width()), 0, seen.size(), ids);
        for (int row = 0; row < ids.length; row++) {
            recency.touch(ids[row], seen.times()[row]);
        }
        inner.restore(state.subList(1, state.size()), clock);
    }
}
