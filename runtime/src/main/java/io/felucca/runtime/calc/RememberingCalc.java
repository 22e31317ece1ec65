package io.felucca.runtime.calc;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import io.felucca.value.Footprint;
import java.util.BitSet;
import java.util.List;

/**
 * A {@link Calc} with a changing function. It evaluates each row once, and retracts what it reported.
 *
 * <pre>
 * v, RAND():   in  +a         -a
 *              out +(a, 0.3)  -(a, 0.3)
 * </pre>
 */
public final class RememberingCalc implements Operator {
    /** The input's columns, whether its rows leave in the order they entered, and the calculation. */
    public record Spec(List<Type> inputTypes, boolean firstInFirstOut, Calc.Spec calc) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new RememberingCalc(this, bindings);
        }
    }

    private final Calc calc;
    private final RowBag inputs;

    /** What each input row gave, at its slot, if it passed the filter. */
    private final Batch results;

    private final BitSet passed = new BitSet();
    private final Ints insertRows = new Ints();
    private final Batch inserts;
    private final Batch out;
    private long objectBytes;

    private RememberingCalc(Spec spec, Bindings bindings) {
        calc = spec.calc().create(bindings);
        inputs = new RowBag(spec.inputTypes(), spec.firstInFirstOut());
        inserts = new Batch(spec.inputTypes(), 0);
        results = new Batch(spec.calc().types(), 0);
        out = new Batch(spec.calc().types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] all) {
        Batch in = all[0];
        insertRows.clear();
        for (int row = 0; row < in.size(); row++) {
            if (in.ops()[row] == Op.INSERT) {
                insertRows.add(row);
            }
        }
        Changes.select(inserts, in, insertRows.array(), insertRows.size());
        Batch fresh = calc.apply(round, inserts);

        out.clear();
        int nextFresh = 0;
        for (int row = 0; row < in.size(); row++) {
            if (in.ops()[row] == Op.INSERT) {
                int slot = inputs.add(0, in, row);
                if (nextFresh < fresh.size() && insertRows.get(calc.inputRow(nextFresh)) == row) {
                    remember(slot, fresh, nextFresh++);
                    emit(in, row, slot);
                }
            } else {
                int slot = inputs.remove(0, in, row);
                if (passed.get(slot)) {
                    emit(in, row, slot);
                    forget(slot);
                }
            }
        }
        inputs.reclaim();
        return out;
    }

    private void emit(Batch in, int row, int slot) {
        out.copyRow(out.addChange(in.ops()[row], in.times()[row], in.steps()[row]), results, slot);
    }

    private void remember(int slot, Batch from, int row) {
        results.reserve(slot + 1);
        results.copyRow(slot, from, row);
        objectBytes += Footprint.objects(results, slot, slot + 1);
        passed.set(slot);
    }

    private void forget(int slot) {
        objectBytes -= Footprint.objects(results, slot, slot + 1);
        results.releaseObjects(slot);
        passed.clear(slot);
    }

    @Override
    public long stateBytes() {
        return inputs.bytes() + Footprint.arrays(results) + objectBytes;
    }

    /** The input rows, marked as inserts if they passed; and the results of those that did. */
    @Override
    public List<Batch> save() {
        Ints slots = new Ints();
        inputs.collect(slots);
        Batch rows = inputs.toBatch();
        Batch given = new Batch(results.types(), 0);
        for (int row = 0; row < slots.size(); row++) {
            rows.ops()[row] = passed.get(slots.get(row)) ? Op.INSERT : Op.DELETE;
            if (rows.ops()[row] == Op.INSERT) {
                given.addRows(results, slots.get(row), 1);
            }
        }
        return List.of(rows, given);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch rows = state.get(0);
        for (int row = 0, given = 0; row < rows.size(); row++) {
            int slot = inputs.add(0, rows, row);
            if (rows.ops()[row] == Op.INSERT) {
                remember(slot, state.get(1), given++);
            }
        }
    }
}
