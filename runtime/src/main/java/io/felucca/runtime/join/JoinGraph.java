package io.felucca.runtime.join;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The inputs of a {@link MultiJoin}, and the ways from one to another. Any two inputs with keys in common are indexed by
 * those keys.
 */
final class JoinGraph {
    /** The indexes, by their inputs' numbers, on one set of keys. */
    private record Link(KeyTable keys, Map<Integer, KeyIndex> indexes) {
        KeyIndex of(int input) {
            return Objects.requireNonNull(indexes.get(input));
        }

        boolean isUnused(int key) {
            return indexes.values().stream().allMatch(index -> index.count(key) == 0);
        }
    }

    private final MultiJoin.Spec spec;
    private final IndexedInput[] inputs;
    private final Map<List<Integer>, Link> links = new HashMap<>();
    private final List<PairCondition> checks;

    JoinGraph(MultiJoin.Spec spec, Bindings bindings) {
        this.spec = spec;
        inputs = spec.inputs().stream().map(IndexedInput::new).toArray(IndexedInput[]::new);
        checks = spec.checks().stream()
                .map(check -> check.code().instantiate(bindings))
                .toList();
        for (int input = 0; input < inputs.length; input++) {
            for (int other = 0; other < inputs.length; other++) {
                if (other != input && areLinked(input, other)) {
                    index(input, commonKeys(input, other));
                }
            }
        }
    }

    private void index(int input, List<Integer> keys) {
        List<Integer> columns = keys.stream().map(key -> column(input, key)).toList();
        Link link = links.computeIfAbsent(
                keys,
                absent -> new Link(
                        new KeyTable(columns.stream()
                                .map(spec.inputs().get(input).types()::get)
                                .toList()),
                        new HashMap<>()));
        link.indexes()
                .computeIfAbsent(
                        input, absent -> inputs[input].addIndex(new KeyIndex(link.keys(), Ints.toArray(columns))));
    }

    IndexedInput[] inputs() {
        return inputs;
    }

    boolean areLinked(int input, int other) {
        return !commonKeys(input, other).isEmpty();
    }

    /** The probe of an input, once there is a row of each of some others, of which at least one is linked to it. */
    Probe probe(List<Integer> known, int target) {
        int source = known.stream()
                .max(Comparator.comparingInt(input -> commonKeys(input, target).size()))
                .orElseThrow();
        List<Integer> covered = new ArrayList<>(commonKeys(source, target));
        Link link = Objects.requireNonNull(links.get(covered));
        List<Predicate<int[]>> conditions = new ArrayList<>();
        for (int input : known) {
            for (int key : commonKeys(input, target)) {
                if (!covered.contains(key)) {
                    covered.add(key);
                    conditions.add(equality(key, input, target));
                }
            }
        }
        for (int i = 0; i < checks.size(); i++) {
            MultiJoin.Check check = spec.checks().get(i);
            if ((check.left() == target && known.contains(check.right()))
                    || (check.right() == target && known.contains(check.left()))) {
                conditions.add(condition(checks.get(i), check.left(), check.right()));
            }
        }
        return new Probe(target, link.of(target), source, link.of(source), conditions);
    }

    private Predicate<int[]> equality(int key, int left, int right) {
        Column leftValues = inputs[left].rows().column(column(left, key));
        Column rightValues = inputs[right].rows().column(column(right, key));
        return slots -> leftValues.sameValue(slots[left], rightValues, slots[right]);
    }

    private Predicate<int[]> condition(PairCondition check, int left, int right) {
        Batch leftRows = inputs[left].rows();
        Batch rightRows = inputs[right].rows();
        return slots -> check.test(leftRows, slots[left], rightRows, slots[right]);
    }

    private List<Integer> commonKeys(int input, int other) {
        return spec.inputs().get(input).keys().keySet().stream()
                .filter(spec.inputs().get(other).keys()::containsKey)
                .sorted()
                .toList();
    }

    private int column(int input, int key) {
        return Objects.requireNonNull(spec.inputs().get(input).keys().get(key));
    }

    /** Frees what the rows that left in this round held. */
    void reclaim() {
        for (IndexedInput input : inputs) {
            input.reclaim();
        }
        for (Link link : links.values()) {
            link.keys().sweep(link::isUnused);
        }
    }

    long bytes() {
        long bytes = 0;
        for (IndexedInput input : inputs) {
            bytes += input.bytes();
        }
        for (Link link : links.values()) {
            bytes += link.keys().bytes();
        }
        return bytes;
    }
}
