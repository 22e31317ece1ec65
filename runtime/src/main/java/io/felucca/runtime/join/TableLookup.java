package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row of a stream to a table as it is then. It keeps no stream rows, and retracts nothing. A table's changes
 * never share a round with stream rows.
 *
 * <pre>
 * stream  +1                         +1
 * table             -(1, a) +(1, b)
 * out     +(1, a)                    +(1, b)
 * </pre>
 */
public final class TableLookup implements Operator {
    /** The stream is the left input. */
    public record Spec(
            JoinInput stream, JoinInput table, @Nullable Code<PairCondition> condition) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new TableLookup(this, bindings);
        }
    }

    private final int[] streamKeys;
    private final int[] tableKeys;
    private final boolean preserved;
    private final KeyTable keys;
    private final RowBag table;
    private final Pairs pairs;
    private int[] ids = {};

    private TableLookup(Spec spec, Bindings bindings) {
        streamKeys = Ints.toArray(spec.stream().keys());
        tableKeys = Ints.toArray(spec.table().keys());
        preserved = spec.stream().preserved();
        keys = new KeyTable(spec.table().keyTypes());
        table = new RowBag(spec.table().types(), false);
        pairs = new Pairs(spec.stream(), spec.table(), spec.condition(), bindings);
        if (preserved) {
            table.padWithNulls();
        }
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        if (inputs[1].size() > 0) {
            applyToTable(inputs[1]);
        }
        Batch in = inputs[0];
        ids = Ints.atLeast(ids, in.size());
        keys.find(in, streamKeys, ids);
        long[] times = in.times();
        long[] steps = in.steps();
        for (int row = 0; row < in.size(); row++) {
            boolean matched = false;
            int slot = ids[row] == KeyTable.ABSENT ? RowBag.NONE : table.first(ids[row]);
            for (; slot != RowBag.NONE; slot = table.next(slot)) {
                if (pairs.match(round, Op.INSERT, steps[row], in, row, table.rows(), slot)) {
                    pairs.add(round, Op.INSERT, times[row], steps[row], row, slot);
                    matched = true;
                }
            }
            if (preserved && !matched) {
                pairs.add(round, Op.INSERT, times[row], steps[row], row, RowBag.NONE);
            }
        }
        return pairs.finish(in, table.rows());
    }

    private void applyToTable(Batch changes) {
        int[] changed = new int[changes.size()];
        keys.assign(changes, tableKeys, 0, changes.size(), changed);
        byte[] ops = changes.ops();
        for (int row = 0; row < changes.size(); row++) {
            if (Pairs.hasNullKey(changes, tableKeys, row)) {
                continue;
            }
            if (ops[row] == Op.INSERT) {
                table.add(changed[row], changes, row);
            } else {
                table.remove(changed[row], changes, row);
            }
        }
        table.reclaim();
        keys.sweep(id -> table.first(id) == RowBag.NONE);
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + table.bytes();
    }

    @Override
    public List<Batch> save() {
        return List.of(table.toBatch());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        applyToTable(state.get(0));
    }
}
