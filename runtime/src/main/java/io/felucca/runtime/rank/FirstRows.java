package io.felucca.runtime.rank;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.Arrays;
import java.util.List;

/**
 * A top-k of rows that arrive in its order and never leave. It only counts them, and retracts nothing.
 *
 * <pre>
 * the first of each key:   in  +(a, 1)  +(a, 2)  +(b, 3)
 *                          out +(a, 1)           +(b, 3)
 * </pre>
 */
public final class FirstRows implements Operator {
    /** The selection, which is by {@link Rank#ROW_NUMBER}. */
    public record Spec(Selection selection) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new FirstRows(selection, bindings);
        }
    }

    private final Selection selection;
    private final long offset;
    private final long lastRank;
    private final int[] keyColumns;
    private final KeyTable keys;
    private final Batch out;
    private long[] counts = {};
    private int[] ids = {};

    private FirstRows(Selection selection, Bindings bindings) {
        this.selection = selection;
        offset = selection.offset().resolve(bindings);
        lastRank = selection.lastRank(bindings);
        keyColumns = Ints.toArray(selection.partition());
        keys = new KeyTable(selection.partitionTypes());
        out = new Batch(selection.outputTypes(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        assign(in, keyColumns);
        for (int row = 0; row < in.size(); row++) {
            long number = ++counts[ids[row]];
            if (number > offset && number <= lastRank) {
                selection.emit(out, Op.INSERT, in.times()[row], in.steps()[row], in, row, number);
            }
        }
        return out;
    }

    private void assign(Batch rows, int[] columns) {
        ids = Ints.atLeast(ids, rows.size());
        keys.assign(rows, columns, 0, rows.size(), ids);
        if (counts.length < keys.keys().size()) {
            counts = Arrays.copyOf(counts, keys.keys().capacity());
        }
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + 8L * counts.length;
    }

    /** Each partition's key, and then its count. */
    @Override
    public List<Batch> save() {
        int size = keys.keys().size();
        Column[] columns = new Column[keyColumns.length + 1];
        Arrays.setAll(
                columns,
                i -> i < keyColumns.length
                        ? keys.keys().column(i).copyOf(size)
                        : new Column(Type.BIGINT, Arrays.copyOf(counts, size)));
        return List.of(new Batch(columns, size));
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch rows = state.get(0);
        assign(rows, RowHash.allOf(keyColumns.length));
        for (int row = 0; row < rows.size(); row++) {
            counts[ids[row]] = rows.column(keyColumns.length).getLong(row);
        }
    }
}
