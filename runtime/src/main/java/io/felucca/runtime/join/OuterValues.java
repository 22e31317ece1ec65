package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The distinct values that outer rows give to a subquery, for which it is to be kept current. For a lookup those are
 * the values of the latest step with rows, which are withdrawn before a table changes. With a
 * {@link Horizon} a value stays until that has passed, and is withdrawn at the next step with rows.
 *
 * <pre>
 * in       +1   +1      +2      -1   -1
 * out      +1           +2           -1
 * lookup   +1   -1 +1   -1 +2
 * </pre>
 */
public final class OuterValues implements Operator {
    /** The input's columns that hold the values, and their types. The horizon is on one of those columns. */
    public record Spec(
            List<Integer> columns,
            List<Type> types,
            boolean lookup,
            @Nullable Horizon horizon) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new OuterValues(this);
        }
    }

    private final int[] columns;
    private final boolean lookup;
    private final @Nullable Horizon horizon;
    private final int timeColumn;
    private final KeyTable values;
    private final Batch out;

    /** Unless values leave with their rows, the ids of those that are held, the oldest first. */
    private final Deque<Integer> held = new ArrayDeque<>();

    private int[] counts = {};
    private int[] ids = {};

    private OuterValues(Spec spec) {
        columns = Ints.toArray(spec.columns());
        lookup = spec.lookup();
        horizon = spec.horizon();
        timeColumn = horizon == null ? -1 : spec.columns().indexOf(horizon.column());
        values = new KeyTable(spec.types());
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        assign(in, columns);
        if (lookup && in.size() == 0 && round.rowCount() == 0) {
            withdraw(round.clock(), round.stepAt(round.clock()));
        }
        for (int from = 0, to; from < in.size(); from = to) {
            to = Changes.endOfStep(in.steps(), from, in.size(), in.steps()[from]);
            withdraw(in.times()[from], in.steps()[from]);
            // Inserts go first, so that a value which one row hands to another stays.
            count(in, from, to, Op.INSERT);
            if (horizon == null) {
                count(in, from, to, Op.DELETE);
            }
        }
        values.sweep(id -> counts[id] == 0);
        return out;
    }

    private void assign(Batch rows, int[] valueColumns) {
        ids = Ints.atLeast(ids, rows.size());
        values.assign(rows, valueColumns, 0, rows.size(), ids);
        counts = Ints.atLeast(counts, values.keys().size());
    }

    private void count(Batch in, int from, int to, byte op) {
        for (int row = from; row < to; row++) {
            int id = ids[row];
            if (in.ops()[row] == op && (op == Op.INSERT ? counts[id]++ : --counts[id]) == 0) {
                emit(op, id, in.times()[row], in.steps()[row]);
                hold(id);
            }
        }
    }

    private void hold(int id) {
        if (lookup || horizon != null) {
            held.add(id);
        }
    }

    private void withdraw(long time, long step) {
        while (!held.isEmpty()
                && (horizon == null
                        || horizon.isPast(values.keys().column(timeColumn).getLong(held.getFirst()), time))) {
            int id = held.removeFirst();
            counts[id] = 0;
            emit(Op.DELETE, id, time, step);
        }
    }

    private void emit(byte op, int id, long time, long step) {
        out.copyRow(out.addChange(op, time, step), values.keys(), id);
    }

    @Override
    public long stateBytes() {
        return values.bytes() + 4L * counts.length + 20L * held.size();
    }

    /** The values, with a last column for how many outer rows have each. */
    @Override
    public List<Batch> save() {
        Batch saved = new Batch(
                Stream.concat(out.types().stream(), Stream.of(Type.INTEGER)).toList(), 0);
        List<Integer> inUse = held.isEmpty()
                ? IntStream.range(0, values.keys().size())
                        .filter(id -> counts[id] > 0)
                        .boxed()
                        .toList()
                : List.copyOf(held);
        for (int id : inUse) {
            int row = saved.addRow();
            for (int i = 0; i < columns.length; i++) {
                saved.column(i).copy(row, values.keys().column(i), id);
            }
            saved.column(columns.length).setLong(row, counts[id]);
        }
        return List.of(saved);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch saved = state.get(0);
        assign(saved, RowHash.allOf(columns.length));
        for (int row = 0; row < saved.size(); row++) {
            counts[ids[row]] = (int) saved.column(columns.length).getLong(row);
            hold(ids[row]);
        }
    }
}
