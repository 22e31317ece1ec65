package io.felucca.runtime.rank;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A top-k of rows that arrive in its order and never leave. It only counts them, and retracts nothing.
 *
 * <pre>
 * the first of each key:   in  +(a, 1)  +(a, 2)  +(b, 3)
 *                          out +(a, 1)           +(b, 3)
 * </pre>
 */
public final class FirstRows implements KeyedOperator {
    /** The selection, which is by {@link Rank#ROW_NUMBER}. */
    public record Spec(Selection selection) implements KeyedOperator.Spec {
        @Override
        public List<Type> types() {
            return selection.outputTypes();
        }

        @Override
        public List<Integer> keys() {
            return selection.partition();
        }

        @Override
        public KeyedOperator create(Bindings bindings) {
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

    /** The rows that were reported stay, and the key's next row is its first again. */
    @Override
    public Batch forget(Batch idle) {
        for (int id : keys.idsOf(idle)) {
            counts[id] = 0;
        }
        keys.sweep(id -> counts[id] == 0);
        out.clear();
        return out;
    }

    @Override
    public long stateBytes() {
        return keys.bytes() + 8L * counts.length;
    }

    /** Each partition's key, and then its count. */
    @Override
    public List<Batch> save() {
        int[] used = IntStream.range(0, keys.keys().size())
                .filter(id -> counts[id] > 0)
                .toArray();
        Batch saved = new Batch(
                Stream.concat(selection.partitionTypes().stream(), Stream.of(Type.BIGINT))
                        .toList(),
                used.length);
        for (int column = 0; column < keyColumns.length; column++) {
            saved.column(column).gather(0, keys.keys().column(column), used, used.length);
        }
        for (int id : used) {
            saved.column(keyColumns.length).setLong(saved.addRow(), counts[id]);
        }
        return List.of(saved);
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
