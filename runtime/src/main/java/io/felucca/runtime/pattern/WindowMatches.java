package io.felucca.runtime.pattern;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.KeyedOperator;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Footprint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the matches of a pattern among rows that come and go. One row can change every match after it, so each step
 * matches the partitions that it touched afresh, and reports the difference.
 *
 * <pre>
 * A B+, B AS x > PREV(x):   in   +1  +2       +3                  -1
 *                           out      +(1, 2)  -(1, 2) +(1, 2, 3)  -(1, 2, 3) +(2, 3)
 * </pre>
 */
public final class WindowMatches implements KeyedOperator {
    /** Rows that tie in the recognition's order keep the order of their arrival. */
    public record Spec(Recognition recognition) implements KeyedOperator.Spec {
        @Override
        public List<Type> types() {
            return recognition.output();
        }

        @Override
        public List<Integer> keys() {
            return recognition.keyColumns();
        }

        @Override
        public KeyedOperator create(Bindings bindings) {
            return new WindowMatches(recognition, bindings);
        }
    }

    private static final int PARTITION_BYTES = 200;
    private static final int RESULT_BYTES_PER_VALUE = 28;

    private final class Partition {
        final TreeSet<InputRow> sorted = new TreeSet<>(InputRow.order(spec));

        /** Equal rows, the oldest first. */
        final Map<List<@Nullable Object>, Deque<InputRow>> byValue = new HashMap<>();

        List<List<@Nullable Object>> results = new ArrayList<>();
    }

    private final Recognition spec;
    private final Recognizer recognizer;
    private final Batch out;
    private final Map<List<@Nullable Object>, Partition> partitions = new LinkedHashMap<>();
    private long serial;
    private long bytes;

    private WindowMatches(Recognition spec, Bindings bindings) {
        this.spec = spec;
        recognizer = new Recognizer(spec, bindings);
        out = new Batch(spec.output(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        out.clear();
        int from = 0;
        while (from < in.size()) {
            long step = in.steps()[from];
            int end = Changes.endOfStep(in.steps(), from, in.size(), step);
            Set<List<@Nullable Object>> touched = new LinkedHashSet<>();
            for (int i = from; i < end; i++) {
                InputRow row = new InputRow(spec, in, i, serial++);
                touched.add(in.ops()[i] == Op.DELETE ? remove(row) : add(row));
            }
            List<List<@Nullable Object>> entering = new ArrayList<>();
            List<List<@Nullable Object>> leaving = new ArrayList<>();
            touched.forEach(key -> match(key, round, step, leaving, entering));
            report(leaving, Op.DELETE, in.times()[from], step);
            report(entering, Op.INSERT, in.times()[from], step);
            from = end;
        }
        return out;
    }

    /** Returns the row's key. */
    private List<@Nullable Object> add(InputRow row) {
        List<@Nullable Object> key = InputRow.key(spec, row.values);
        Partition partition = partitions.computeIfAbsent(key, absent -> new Partition());
        partition.sorted.add(row);
        partition
                .byValue
                .computeIfAbsent(Arrays.asList(row.values), absent -> new ArrayDeque<>(1))
                .add(row);
        bytes += row.bytes;
        return key;
    }

    /** Returns the row's key. */
    private List<@Nullable Object> remove(InputRow row) {
        List<@Nullable Object> key = InputRow.key(spec, row.values);
        Partition partition = Objects.requireNonNull(partitions.get(key));
        Deque<InputRow> equal = Objects.requireNonNull(partition.byValue.get(Arrays.asList(row.values)));
        partition.sorted.remove(equal.remove());
        if (equal.isEmpty()) {
            partition.byValue.remove(Arrays.asList(row.values));
        }
        bytes -= row.bytes;
        return key;
    }

    private void match(
            List<@Nullable Object> key,
            Round round,
            long step,
            List<List<@Nullable Object>> leaving,
            List<List<@Nullable Object>> entering) {
        Partition partition = Objects.requireNonNull(partitions.get(key));
        List<List<@Nullable Object>> before = partition.results;
        before.forEach(result -> bytes -= bytesOf(result));
        partition.results = new ArrayList<>();
        recognizer.matchAll(partition.sorted, new Recognizer.Output() {
            @Override
            public void row(@Nullable Object[] values) {
                keep(partition, values);
                round.checkSpace(bytes);
            }

            @Override
            public void failed(InputRow row, RuntimeException cause) {
                row.reject(round, step, cause);
            }
        });
        addDifference(before, partition.results, leaving);
        addDifference(partition.results, before, entering);
        if (partition.sorted.isEmpty()) {
            partitions.remove(key);
        }
    }

    private void keep(Partition partition, @Nullable Object[] values) {
        List<@Nullable Object> result = Arrays.asList(values);
        partition.results.add(result);
        bytes += bytesOf(result);
    }

    private static long bytesOf(List<@Nullable Object> result) {
        return (long) RESULT_BYTES_PER_VALUE * result.size() + Footprint.of(result);
    }

    private static <T> void addDifference(List<T> rows, List<T> less, List<T> difference) {
        Map<T, Integer> spare = new HashMap<>();
        less.forEach(row -> spare.merge(row, 1, Integer::sum));
        for (T row : rows) {
            if (spare.merge(row, -1, Integer::sum) < 0) {
                difference.add(row);
            }
        }
    }

    private void report(List<List<@Nullable Object>> results, byte op, long time, long step) {
        results.forEach(result -> InputRow.write(result.toArray(), out, out.addChange(op, time, step)));
    }

    @Override
    public Batch forget(Batch keys) {
        Batch leaving = new Batch(spec.output(), 0);
        for (int row = 0; row < keys.size(); row++) {
            Partition partition = partitions.remove(InputRow.key(spec, InputRow.valuesOf(keys, row)));
            if (partition != null) {
                partition.sorted.forEach(held -> bytes -= held.bytes);
                for (List<@Nullable Object> result : partition.results) {
                    bytes -= bytesOf(result);
                    InputRow.write(result.toArray(), leaving, leaving.addRow());
                }
            }
        }
        return leaving;
    }

    @Override
    public long stateBytes() {
        return bytes + (long) PARTITION_BYTES * partitions.size();
    }

    /** The rows, and the results as they were reported, which a changing function might not give again. */
    @Override
    public List<Batch> save() {
        Batch rows = new Batch(spec.input(), 0);
        Batch results = new Batch(spec.output(), 0);
        for (Partition partition : partitions.values()) {
            partition.sorted.forEach(row -> row.saveTo(rows));
            partition.results.forEach(result -> InputRow.write(result.toArray(), results, results.addRow()));
        }
        return List.of(rows, results);
    }

    @Override
    public void restore(List<Batch> state, long clock) {
        for (int i = 0; i < state.get(0).size(); i++) {
            InputRow row = InputRow.restore(spec, state.get(0), i);
            serial = Math.max(serial, row.serial + 1);
            add(row);
        }
        for (int i = 0; i < state.get(1).size(); i++) {
            @Nullable Object[] values = InputRow.valuesOf(state.get(1), i);
            keep(Objects.requireNonNull(partitions.get(InputRow.key(spec, values))), values);
        }
    }
}
