package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.measure.Adaptation;
import io.felucca.runtime.measure.Adaptive;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import io.felucca.runtime.operator.Shareable;
import io.felucca.runtime.state.RowBag;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An inner join of three or more changing inputs. It keeps their rows and no intermediate results, so the order in which
 * a change probes the other inputs is free to change: each input has a {@link ProbeOrder} of its own.
 *
 * <p>In each step all deletes go before any insert. The matches of one change come out in the order that their rows
 * arrived, by the first input and then by the next, whatever the order of the probes.
 *
 * <pre>
 * a     +a                                  -a
 * b         +x       +y
 * c              +1
 * out            +(a, x, 1)  +(a, y, 1)     -(a, x, 1) -(a, y, 1)
 * </pre>
 */
public final class MultiJoin implements Operator, Adaptive {
    /**
     * One input.
     *
     * @param keys by the number of each key that this input has, its column. All columns of one key must be equal.
     * @param firstInFirstOut whether rows leave in the order they entered, if they leave at all
     */
    public record Input(String name, List<Type> types, Map<Integer, Integer> keys, boolean firstInFirstOut)
            implements Serializable {}

    /** A condition on the rows of two inputs, which cannot fail. */
    public record Check(int left, int right, Code<PairCondition> code) implements Serializable {}

    /** What a join reports. */
    public enum Kind {
        CHANGES,
        /** Only the {@code +} rows, since nobody needs the others. */
        INSERTS,
        /** The matches that each row of the first input has when it arrives. That input has every key, and there are no checks. */
        LOOKUP
    }

    /**
     * A join whose keys connect all its inputs.
     *
     * @param firstOrder the inputs, beginning with the one to probe soonest until something has been measured
     */
    public record Spec(Kind kind, List<Input> inputs, List<Check> checks, List<Integer> firstOrder)
            implements Shareable {
        public Spec withFirstOrder(List<Integer> order) {
            return new Spec(kind, inputs, checks, order);
        }

        @Override
        public Operator create(Bindings bindings) {
            return kind == Kind.LOOKUP ? new StarLookup(this, bindings) : new MultiJoin(this, bindings);
        }
    }

    private final Spec spec;
    private final JoinGraph graph;
    private final IndexedInput[] inputs;
    private final ProbeOrder[] orders;
    private final Combinations matches;

    /** The slot of each input's row in the combination that is being built. */
    private final int[] slots;

    private long step;
    private long probes;

    private MultiJoin(Spec spec, Bindings bindings) {
        this.spec = spec;
        graph = new JoinGraph(spec, bindings);
        inputs = graph.inputs();
        orders = new ProbeOrder[inputs.length];
        Arrays.setAll(orders, input -> new ProbeOrder(graph, input, spec.firstOrder(), bindings.adaptive()));
        matches = new Combinations(inputs);
        slots = new int[inputs.length];
    }

    @Override
    public Batch process(Round round, Batch[] changes) {
        for (int input = 0; input < inputs.length; input++) {
            inputs[input].begin(changes[input]);
        }
        while (enterNextStep()) {
            for (int input = 0; input < inputs.length; input++) {
                apply(round, input, Op.DELETE);
            }
            for (int input = 0; input < inputs.length; input++) {
                apply(round, input, Op.INSERT);
            }
        }
        Batch out = matches.finish();
        graph.reclaim();
        return out;
    }

    private boolean enterNextStep() {
        step = Long.MAX_VALUE;
        for (IndexedInput input : inputs) {
            step = Math.min(step, input.nextStep());
        }
        for (IndexedInput input : inputs) {
            input.enterStep(step);
        }
        return step != Long.MAX_VALUE;
    }

    private void apply(Round round, int number, byte op) {
        IndexedInput input = inputs[number];
        Batch changes = input.changes;
        for (int row = input.from; row < input.to; row++) {
            if (changes.ops()[row] != op || input.hasNullKey(row)) {
                continue;
            }
            slots[number] = op == Op.INSERT ? input.add(row) : input.remove(row);
            if ((op == Op.INSERT || spec.kind() == Kind.CHANGES) && othersHaveRows(number)) {
                probes += orders[number].survey(slots);
                extend(round, orders[number].probes(), 0);
                matches.endChange(op, changes.times()[row], step);
            }
        }
    }

    private boolean othersHaveRows(int number) {
        for (int other = 0; other < inputs.length; other++) {
            if (other != number && inputs[other].size() == 0) {
                return false;
            }
        }
        return true;
    }

    /** Finds every way to complete the combination, with the probes from {@code depth} on. */
    private void extend(Round round, Probe[] order, int depth) {
        if (depth == order.length) {
            matches.add(round, slots);
            return;
        }
        Probe probe = order[depth];
        probes++;
        for (int slot = probe.first(slots); slot != RowBag.NONE; slot = probe.next(slot)) {
            probes++;
            if (probe.takes(slot, slots)) {
                extend(round, order, depth + 1);
            }
        }
    }

    @Override
    public Adaptation adaptation() {
        String text = IntStream.range(0, inputs.length)
                .mapToObj(input -> name(input) + " probes "
                        + Arrays.stream(orders[input].probes())
                                .map(probe -> name(probe.target()))
                                .collect(Collectors.joining(" then ")))
                .collect(Collectors.joining("; "));
        return new Adaptation(
                text, Arrays.stream(orders).mapToLong(ProbeOrder::reorders).sum(), probes);
    }

    private String name(int input) {
        return spec.inputs().get(input).name();
    }

    @Override
    public long stateBytes() {
        return graph.bytes();
    }

    /** Each input's rows, in the order they arrived. The measurements start afresh after a restore. */
    @Override
    public List<Batch> save() {
        return Arrays.stream(inputs).map(IndexedInput::toBatch).toList();
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        for (int input = 0; input < inputs.length; input++) {
            inputs[input].begin(state.get(input));
            for (int row = 0; row < state.get(input).size(); row++) {
                inputs[input].add(row);
            }
        }
    }
}
