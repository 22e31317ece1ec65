package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Adaptive;
import io.felucca.runtime.measure.DropOrder;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Looks each row of a stream up in two or more tables, each by some of the row's own columns. It first asks the table that
 * has lately lacked the most keys, and asks the next only for the rows that are left. The output is that of one
 * {@link TableLookup} after another, in the order of the inputs.
 *
 * <pre>
 * stream (x, y)   +(1, 7)                +(2, 7)   +(1, 8)
 * by x            (1, a) (1, b)
 * by y            (7, c)
 * out             +(.., a, c) +(.., b, c)
 * </pre>
 */
final class StarLookup implements Operator, Adaptive {
    /** Every lookup is taken to cost the same, so the order goes by counts alone. */
    private static final long LOOKUP_NANOS = 10;

    private final MultiJoin.Spec spec;
    private final LookedUpTable[] tables;

    /** The tables in their first order. */
    private final int[] firstOrder;

    private final DropOrder order;
    private final boolean adapts;
    private final Batch out;

    /** For each output row, its row of the stream and then its slot in each table. */
    private final Ints[] matches;

    private final int[] slots;
    private int[] selected = {};
    private long probes;

    StarLookup(MultiJoin.Spec spec, Bindings bindings) {
        this.spec = spec;
        List<MultiJoin.Input> inputs = spec.inputs();
        tables = inputs.stream()
                .skip(1)
                .map(table -> new LookedUpTable(inputs.get(0), table))
                .toArray(LookedUpTable[]::new);
        firstOrder = spec.firstOrder().stream()
                .filter(input -> input > 0)
                .mapToInt(input -> input - 1)
                .toArray();
        order = new DropOrder(
                Arrays.stream(tables).mapToDouble(table -> LOOKUP_NANOS).toArray());
        adapts = bindings.adaptive();
        out = new Batch(inputs.stream().flatMap(input -> input.types().stream()).toList(), 0);
        matches = inputs.stream().map(input -> new Ints()).toArray(Ints[]::new);
        slots = new int[tables.length];
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        for (int table = 0; table < tables.length; table++) {
            tables[table].begin(inputs[table + 1], in.size());
        }
        selected = Ints.atLeast(selected, in.size());
        long[] steps = in.steps();
        for (int from = 0, to; from < in.size(); from = to) {
            long nextChange = changeTablesThrough(steps[from]);
            for (to = from; to < in.size() && steps[to] < nextChange; to++) {
                selected[to - from] = to;
            }
            int count = lookUp(in, to - from);
            for (int i = 0; i < count; i++) {
                combine(round, selected[i], 0);
            }
        }
        writeOutput(in);
        for (LookedUpTable table : tables) {
            table.finish();
        }
        return out;
    }

    /** Returns the step of the next change to any table. */
    private long changeTablesThrough(long step) {
        long next = Long.MAX_VALUE;
        for (LookedUpTable table : tables) {
            next = Math.min(next, table.changeThrough(step));
        }
        return next;
    }

    /** Narrows the selected rows to those that every table has a match for, and returns how many they are. */
    private int lookUp(Batch in, int rows) {
        int count = rows;
        for (int place = 0; place < tables.length && count > 0; place++) {
            int asked = count;
            count = tables[firstOrder[order.at(place)]].lookUp(in, selected, asked);
            order.note(order.at(place), asked - count, LOOKUP_NANOS * asked);
            probes += asked;
        }
        if (adapts) {
            order.review(rows);
        }
        return count;
    }

    private void combine(Round round, int row, int table) {
        for (int slot = tables[table].firstMatch(row); slot != RowBag.NONE; slot = tables[table].next(slot)) {
            slots[table] = slot;
            if (table + 1 < tables.length) {
                combine(round, row, table + 1);
                continue;
            }
            if (matches[0].size() == matches[0].array().length) {
                round.checkSpace(matches[0].size() * (17L + 4L * matches.length + 8L * out.width()));
            }
            matches[0].add(row);
            for (int i = 0; i < slots.length; i++) {
                matches[i + 1].add(slots[i]);
            }
        }
    }

    private void writeOutput(Batch in) {
        int size = matches[0].size();
        out.clear();
        out.reserve(size);
        Changes.selectStamps(out, in, matches[0].array(), size);
        for (int input = 0, column = 0; input < matches.length; input++) {
            Batch rows = input == 0 ? in : tables[input - 1].rows();
            for (int i = 0; i < rows.width(); i++) {
                out.column(column++).gather(0, rows.column(i), matches[input].array(), size);
            }
            matches[input].clear();
        }
        out.setSize(size);
    }

    @Override
    public Adaptation adaptation() {
        String text = IntStream.range(0, tables.length)
                .mapToObj(place ->
                        spec.inputs().get(firstOrder[order.at(place)] + 1).name())
                .collect(Collectors.joining(" then ", spec.inputs().get(0).name() + " probes ", ""));
        return new Adaptation(text, order.reorders(), probes);
    }

    @Override
    public long stateBytes() {
        long bytes = 0;
        for (LookedUpTable table : tables) {
            bytes += table.bytes();
        }
        return bytes;
    }

    @Override
    public List<Batch> save() {
        return Arrays.stream(tables).map(LookedUpTable::toBatch).toList();
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        for (int table = 0; table < tables.length; table++) {
            tables[table].begin(state.get(table), 0);
            tables[table].finish();
        }
    }
}
