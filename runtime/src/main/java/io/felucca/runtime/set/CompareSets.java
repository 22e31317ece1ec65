package io.felucca.runtime.set;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * INTERSECT and EXCEPT. It counts each row in each input, and after each step reports how the number of its copies in
 * the answer has changed. NULL equals NULL.
 *
 * <pre>
 * EXCEPT ALL:   first   +a  +a          -a
 *               second          +a  +a      -a -a
 *               out     +a  +a  -a  -a      +a
 * </pre>
 */
public final class CompareSets implements KeyedOperator {
    /** The operation. EXCEPT takes all the other inputs from the first. */
    public enum Kind {
        INTERSECT,
        EXCEPT
    }

    /** The columns of every input, how many inputs there are, and whether the operation has ALL. */
    public record Spec(List<Type> types, int inputs, Kind kind, boolean all) implements Shareable, KeyedOperator.Spec {
        @Override
        public List<Integer> keys() {
            return IntStream.range(0, types.size()).boxed().toList();
        }

        @Override
        public KeyedOperator create(Bindings bindings) {
            return new CompareSets(this);
        }
    }

    private final Spec spec;
    private final int[] allColumns;
    private final KeyTable rows;
    private final int[][] ids;

    /** By input and then by a row's id. */
    private final long[][] counts;

    private final Ints touched = new Ints();
    private final Batch out;

    /** How many copies of each row are in the answer. */
    private long[] reported = {};

    private CompareSets(Spec spec) {
        this.spec = spec;
        allColumns = RowHash.allOf(spec.types().size());
        rows = new KeyTable(spec.types());
        ids = new int[spec.inputs()][0];
        counts = new long[spec.inputs()][0];
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        out.clear();
        for (int input = 0; input < inputs.length; input++) {
            assign(input, inputs[input]);
        }
        for (StepOrder runs = new StepOrder(inputs); runs.next(); ) {
            Batch in = inputs[runs.input];
            long[] steps = in.steps();
            for (int row = runs.from; row < runs.to; row++) {
                int id = ids[runs.input][row];
                counts[runs.input][id] += in.ops()[row] == Op.INSERT ? 1 : -1;
                touched.add(id);
                if (row + 1 < runs.to ? steps[row + 1] != steps[row] : !runs.goesOnWith(steps[row])) {
                    report(in.times()[row], steps[row]);
                }
            }
        }
        rows.sweep(this::isUnused);
        return out;
    }

    private void assign(int input, Batch in) {
        ids[input] = Ints.atLeast(ids[input], in.size());
        rows.assign(in, allColumns, 0, in.size(), ids[input]);
        if (reported.length < rows.keys().size()) {
            reported = Arrays.copyOf(reported, rows.keys().capacity());
            Arrays.setAll(counts, i -> Arrays.copyOf(counts[i], reported.length));
        }
    }

    private void report(long time, long step) {
        for (int i = 0; i < touched.size(); i++) {
            int id = touched.get(i);
            long change = copies(id) - reported[id];
            reported[id] += change;
            for (long left = Math.abs(change); left > 0; left--) {
                out.copyRow(out.addChange(change > 0 ? Op.INSERT : Op.DELETE, time, step), rows.keys(), id);
            }
        }
        touched.clear();
    }

    private long copies(int id) {
        long copies = spec.all() ? counts[0][id] : Math.min(1, counts[0][id]);
        for (int input = 1; input < counts.length; input++) {
            copies = spec.kind() == Kind.INTERSECT ? Math.min(copies, counts[input][id]) : copies - counts[input][id];
        }
        return Math.max(0, copies);
    }

    private boolean isUnused(int id) {
        return Arrays.stream(counts).allMatch(ofInput -> ofInput[id] == 0);
    }

    @Override
    public Batch forget(Batch idle) {
        out.clear();
        for (int id : rows.idsOf(idle)) {
            for (long[] ofInput : counts) {
                ofInput[id] = 0;
            }
            touched.add(id);
        }
        report(Batch.NO_TIME, 0);
        return out;
    }

    @Override
    public long stateBytes() {
        return rows.bytes() + 8L * reported.length * (counts.length + 1);
    }

    /** Each distinct row, followed by its count in each input. */
    @Override
    public List<Batch> save() {
        List<Type> types = new ArrayList<>(spec.types());
        types.addAll(Collections.nCopies(counts.length, Type.BIGINT));
        Batch saved = new Batch(types, 0);
        for (int id = 0; id < rows.keys().size(); id++) {
            if (isUnused(id)) {
                continue;
            }
            int row = saved.addRow();
            for (int column : allColumns) {
                saved.column(column).copy(row, rows.keys().column(column), id);
            }
            for (int input = 0; input < counts.length; input++) {
                saved.column(allColumns.length + input).setLong(row, counts[input][id]);
            }
        }
        return List.of(saved);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        Batch saved = state.get(0);
        assign(0, saved);
        for (int row = 0; row < saved.size(); row++) {
            int id = ids[0][row];
            for (int input = 0; input < counts.length; input++) {
                counts[input][id] = saved.column(allColumns.length + input).getLong(row);
            }
            reported[id] = copies(id);
        }
    }
}
