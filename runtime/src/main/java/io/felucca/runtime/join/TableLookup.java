package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowBag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row of a stream to a table as it is then. It keeps no stream rows, and retracts nothing. A row sees the table's
 * changes of its own step.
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
            JoinInput stream, JoinInput table, @Nullable Code<PairCondition> condition) implements Shareable {
        @Override
        public Operator create(Bindings bindings) {
            return new TableLookup(this, bindings);
        }
    }

    private final int[] streamKeys;
    private final int[] guards;
    private final int[] boundColumns;
    private final boolean preserved;
    private final KeyTable keys;
    private final JoinSide table;
    private final PairTest test;
    private final Pairs pairs;
    private final Ints candidates = new Ints();
    private int[] ids = {};

    private TableLookup(Spec spec, Bindings bindings) {
        streamKeys = Ints.toArray(spec.stream().keys());
        guards = spec.stream().access().guards();
        boundColumns = spec.stream().access().boundColumns();
        preserved = spec.stream().preserved();
        keys = new KeyTable(spec.table().keyTypes());
        table = new JoinSide(spec.table(), preserved, bindings);
        test = new PairTest(spec.condition(), bindings);
        pairs = new Pairs(spec.stream(), spec.table());
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        table.begin(inputs[1], keys);
        ids = Ints.atLeast(ids, in.size());
        keys.find(in, streamKeys, ids);
        if (table.searched != null) {
            table.searched.expect(in, boundColumns);
        }
        long[] times = in.times();
        long[] steps = in.steps();
        for (int row = 0; row < in.size(); row++) {
            while (table.nextStep() <= steps[row]) {
                changeTable();
            }
            boolean matched = ids[row] != KeyTable.ABSENT
                    && !Pairs.hasNull(in, guards, row)
                    && probe(round, in, row, times[row], steps[row]);
            if (preserved && !matched) {
                pairs.add(round, Op.INSERT, times[row], steps[row], row, RowBag.NONE);
            }
        }
        Batch out = pairs.finish(in, table.rows.rows());
        finishChanges();
        return out;
    }

    private boolean probe(Round round, Batch in, int row, long time, long step) {
        boolean matched = false;
        if (table.searched == null) {
            for (int slot = table.rows.first(ids[row]); slot != RowBag.NONE; slot = table.rows.next(slot)) {
                matched |= pair(round, in, row, slot, time, step);
            }
        } else {
            candidates.clear();
            table.searched.search(ids[row], in, boundColumns, row, candidates);
            for (int i = 0; i < candidates.size(); i++) {
                matched |= pair(round, in, row, candidates.get(i), time, step);
            }
        }
        return matched;
    }

    private boolean pair(Round round, Batch in, int row, int slot, long time, long step) {
        boolean matches = test.passes(round, Op.INSERT, step, in, row, table.rows.rows(), slot);
        if (matches) {
            pairs.add(round, Op.INSERT, time, step, row, slot);
        }
        return matches;
    }

    /** Applies the table's next change. A row that can have no partner is not held. */
    private void changeTable() {
        int row = table.to++;
        if (Pairs.hasNull(table.changes, table.required, row)) {
            return;
        }
        if (table.changes.ops()[row] == Op.INSERT) {
            table.add(row);
        } else {
            table.remove(row);
        }
    }

    private void finishChanges() {
        while (table.to < table.changes.size()) {
            changeTable();
        }
        table.rows.reclaim();
        keys.sweep(id -> table.rows.first(id) == RowBag.NONE);
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + table.bytes();
    }

    @Override
    public List<Batch> save() {
        return List.of(table.rows.toBatch());
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        table.begin(state.get(0), keys);
        finishChanges();
    }
}
