package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.RowsFunction;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import io.felucca.value.Footprint;
import io.felucca.value.Texts;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row to the rows that a function gives for it. If the function is costly or may change its mind, they are
 * remembered until the row leaves; otherwise it is called again. A row on which it fails gives nothing.
 *
 * <pre>
 * UNNEST:   in  +[1, 2]                       +[]            -[1, 2]
 *           out +([1, 2], 1) +([1, 2], 2)                    -([1, 2], 1) -([1, 2], 2)
 *           padded                            +([], NULL)
 * </pre>
 */
public final class FunctionJoin implements Operator {
    /**
     * The join.
     *
     * @param arguments the input's columns that the function takes
     * @param pads whether a row for which it gives nothing is joined to NULLs
     */
    public record Spec(
            List<Type> inputTypes,
            List<Integer> arguments,
            Code<RowsFunction> function,
            List<Type> resultTypes,
            boolean pads,
            boolean remembers)
            implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new FunctionJoin(this, bindings);
        }
    }

    private final Spec spec;
    private final RowsFunction function;
    private final Batch results;
    private final Batch out;

    /** If results are remembered: the input's rows, and at the slot of each, what it gave. */
    private final RowBag inputs;

    private final List<@Nullable Batch> remembered = new ArrayList<>();
    private long rememberedBytes;

    private FunctionJoin(Spec spec, Bindings bindings) {
        this.spec = spec;
        function = spec.function().instantiate(bindings);
        results = new Batch(spec.resultTypes(), 0);
        out = new Batch(
                Stream.concat(spec.inputTypes().stream(), spec.resultTypes().stream())
                        .toList(),
                0);
        inputs = new RowBag(spec.inputTypes(), false);
    }

    @Override
    public Batch process(Round round, Batch[] all) {
        Batch in = all[0];
        out.clear();
        for (int row = 0, prepared = 0; row < in.size(); row++) {
            if (row == prepared) {
                int first = row;
                prepared += function.prepare(
                        in.size() - first, i -> isRemembered(in, first + i) ? null : arguments(in, first + i));
            }
            if (isRemembered(in, row)) {
                Batch given = Objects.requireNonNull(remembered.set(inputs.remove(0, in, row), null));
                rememberedBytes -= Footprint.of(given);
                emit(in, row, given);
            } else {
                call(round, in, row);
                emit(in, row, results);
                if (spec.remembers()) {
                    remember(inputs.add(0, in, row), results, 0, results.size());
                }
            }
            round.checkSpace(Footprint.arrays(out));
        }
        inputs.reclaim();
        return out;
    }

    private boolean isRemembered(Batch in, int row) {
        return spec.remembers() && in.ops()[row] == Op.DELETE;
    }

    private @Nullable Object[] arguments(Batch in, int row) {
        @Nullable Object[] arguments = new Object[spec.arguments().size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = in.column(spec.arguments().get(i)).get(row);
        }
        return arguments;
    }

    private void call(Round round, Batch in, int row) {
        results.clear();
        // A function may give rows without end. Only its own failures are the row's.
        long bytes = 0;
        boolean checking = false;
        try (Stream<@Nullable Object[]> rows = function.rows(arguments(in, row))) {
            for (Iterator<@Nullable Object[]> each = rows.iterator(); each.hasNext(); ) {
                addResult(each.next());
                bytes += 8L * out.width() + Footprint.objects(results, results.size() - 1, results.size());
                checking = true;
                round.checkSpace(bytes);
                checking = false;
            }
        } catch (RuntimeException e) {
            if (checking) {
                throw e;
            }
            round.reject(in.ops()[row], in.steps()[row], Texts.row(in, row), e);
            results.clear();
            return;
        }
        if (spec.pads() && results.size() == 0) {
            addResult(new Object[results.width()]);
        }
    }

    private void addResult(@Nullable Object[] values) {
        int row = results.addRow();
        for (int i = 0; i < results.width(); i++) {
            results.column(i).set(row, values[i]);
        }
    }

    private void emit(Batch in, int row, Batch given) {
        for (int result = 0; result < given.size(); result++) {
            int at = out.addChange(in.ops()[row], in.times()[row], in.steps()[row]);
            for (int i = 0; i < in.width(); i++) {
                out.column(i).copy(at, in.column(i), row);
            }
            for (int i = 0; i < given.width(); i++) {
                out.column(in.width() + i).copy(at, given.column(i), result);
            }
        }
    }

    private void remember(int slot, Batch from, int first, int count) {
        Batch copy = new Batch(spec.resultTypes(), count);
        copy.addRows(from, first, count);
        while (remembered.size() <= slot) {
            remembered.add(null);
        }
        remembered.set(slot, copy);
        rememberedBytes += Footprint.of(copy);
    }

    @Override
    public long stateBytes() {
        return inputs.bytes() + 4L * remembered.size() + rememberedBytes;
    }

    /** The input's rows, how many results each gave, and those results. */
    @Override
    public List<Batch> save() {
        Ints slots = new Ints();
        inputs.collect(slots);
        Batch counts = new Batch(List.of(Type.INTEGER), slots.size());
        Batch all = new Batch(spec.resultTypes(), 0);
        for (int i = 0; i < slots.size(); i++) {
            Batch given = Objects.requireNonNull(remembered.get(slots.get(i)));
            counts.column(0).setLong(counts.addRow(), given.size());
            all.addRows(given, 0, given.size());
        }
        return List.of(inputs.toBatch(), counts, all);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        for (int row = 0, first = 0; row < state.get(0).size(); row++) {
            int count = (int) state.get(1).column(0).getLong(row);
            remember(inputs.add(0, state.get(0), row), state.get(2), first, count);
            first += count;
        }
    }
}
