package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Under a correlated subquery, the rows of an input that does not depend on the outer row, whose key equals values that
 * do. The input is read once in a run and kept in a hash table. If it has an index on a key, that serves the first
 * calls, as there may be few, and all of them if the input is too large to keep.
 *
 * @param key yields one row: the values to find in the input's leading columns
 * @param search what narrows the rows of a key further
 */
record LookupOperator(
        Operator input, Operator key, @Nullable SimilarSearch search) implements Operator {
    private static final int MOST_INDEX_PROBES = 200;

    private static final class State {
        private @Nullable RowIndex table;
        private @Nullable SimilarRows similar;
        private int calls;
    }

    @Override
    public List<Field> fields() {
        return input.fields();
    }

    @Override
    public Description describe() {
        List<String> keys = names().subList(0, key.fields().size());
        return new Description(keys.isEmpty() ? "Read once" : "Look up by " + String.join(", ", keys), input);
    }

    @Override
    public boolean searchesSimilar() {
        return search != null;
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.deferred(frame, memory -> find(frame, frame.onlyRow(key)));
    }

    private Batches find(Frame frame, Batch sought) {
        List<@Nullable Object> values = Rows.values(sought, 0, 0, sought.width());
        if (values.contains(null)) {
            return Reading.concat(frame, () -> null);
        }
        State state = frame.run().kept(this, State.class, State::new);
        RowIndex table = state.table;
        if (table == null) {
            Optional<Operator> probe = probe(values);
            if (probe.isEmpty() || ++state.calls == MOST_INDEX_PROBES) {
                table = build(frame, sought.width(), probe.isPresent());
                state.table = table;
            }
            if (table == null) {
                return Reading.map(
                        frame,
                        probe.orElseThrow(),
                        memory -> batch -> Rows.where(
                                batch,
                                row -> IntStream.range(0, sought.width())
                                        .allMatch(i -> batch.column(i).sameValue(row, sought.column(i), 0))));
            }
        }
        int first = table.firsts(sought)[0];
        if (search == null) {
            return matches(frame, table, first);
        }
        SimilarRows similar = state.similar;
        if (similar == null) {
            similar = new SimilarRows(
                    table,
                    search.column(),
                    search.comparison().instantiate(frame.bindings()),
                    frame.run().allowance());
            state.similar = similar;
        }
        Ints found = search.find(frame, table.rows(), similar, first);
        return Reading.of(frame, table.rows(), Arrays.copyOf(found.array(), found.size()));
    }

    private Optional<Operator> probe(List<@Nullable Object> values) {
        for (int i = 0; i < values.size(); i++) {
            Optional<Function<Collection<Object>, Operator>> index = input.indexOn(i);
            if (index.isPresent()) {
                return Optional.of(index.get().apply(List.of(Objects.requireNonNull(values.get(i)))));
            }
        }
        return Optional.empty();
    }

    private @Nullable RowIndex build(Frame frame, int keys, boolean optional) {
        Run.Allowance memory = frame.run().allowance();
        try {
            return new RowIndex(Rows.readAll(frame, input, memory), Collections.nCopies(keys, false), memory);
        } catch (FeluccaException e) {
            memory.release();
            if (optional && e.state() == SqlState.OVER_LIMIT) {
                return null;
            }
            throw e;
        }
    }

    /** Batches start small, since EXISTS wants only one row. */
    private Batches matches(Frame frame, RowIndex table, int first) {
        return new Reading(frame) {
            private int next = first;
            private int size = 8;

            @Override
            @Nullable
            Batch produce() {
                int[] rows = new int[size];
                int count = 0;
                for (; next != RowIndex.END && count < rows.length; next = table.next(next)) {
                    rows[count++] = next;
                }
                if (count == 0) {
                    return null;
                }
                size = Math.min(2 * size, BATCH_ROWS);
                Batch out = new Batch(table.rows().types(), count);
                out.addRows(table.rows(), rows, count);
                return out;
            }
        };
    }
}
