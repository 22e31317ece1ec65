package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import io.felucca.value.Footprint;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What a costly calculation lately gave for each distinct row, for the queries that all have it. It does not matter when
 * they started. It is emptied when it is full, so a query that is far behind just calculates again.
 */
final class Memo {
    private static final long MOST_BYTES = 16 << 20;
    private static final long ERROR_BYTES = 2048;
    private static final int NO_RESULT = -1;

    final List<Long> queries = new CopyOnWriteArrayList<>();

    private final List<Type> types;
    private final int[] columns;
    private KeyTable rows;
    private @Nullable Batch results;

    /** By a row's id, its row in {@code results}. */
    private int[] resultOf = {};

    private final Map<Integer, RuntimeException> errors = new HashMap<>();
    private long resultBytes;
    private int[] ids = {};

    Memo(List<Type> types) {
        this.types = types;
        columns = RowHash.allOf(types.size());
        rows = new KeyTable(types);
    }

    /** How many rows of a call passed, and how many had to be calculated. */
    record Outcome(int passed, int calculated) {}

    /** As {@link Calculation#apply}, calling {@code own} for the rows that are new. */
    synchronized Outcome apply(Calculation own, Batch in, Batch out, int[] selected, Calculation.Failures failures) {
        ids = Ints.atLeast(ids, in.size());
        rows.find(in, columns, ids);
        boolean allKnown = Arrays.stream(ids, 0, in.size()).noneMatch(id -> id == KeyTable.ABSENT);
        if (!allKnown && rows.bytes() + resultBytes + ERROR_BYTES * errors.size() > MOST_BYTES) {
            clear();
        }
        Batch known = results == null ? new Batch(out.types(), 0) : results;
        results = known;
        int calculated = allKnown ? 0 : learn(own, in, known);
        int passed = 0;
        for (int row = 0; row < in.size(); row++) {
            if (resultOf[ids[row]] != NO_RESULT) {
                out.copyRow(passed, known, resultOf[ids[row]]);
                selected[passed++] = row;
            } else if (!errors.isEmpty() && errors.containsKey(ids[row])) {
                failures.failed(row, Objects.requireNonNull(errors.get(ids[row])));
            }
        }
        return new Outcome(passed, calculated);
    }

    /** New rows get the next ids, so the key table lists them in order. */
    private int learn(Calculation own, Batch in, Batch known) {
        int first = rows.keys().size();
        rows.assign(in, columns, 0, in.size(), ids);
        int count = rows.keys().size() - first;
        Batch fresh = new Batch(types, count);
        fresh.addRows(rows.keys(), first, count);
        Batch computed = new Batch(known.types(), count);
        int[] selected = new int[count];
        try {
            computed.setSize(own.apply(fresh, computed, selected, (row, cause) -> errors.put(first + row, cause)));
        } catch (RuntimeException | Error e) {
            clear();
            throw e;
        }
        resultOf = Ints.atLeast(resultOf, first + count);
        Arrays.fill(resultOf, first, first + count, NO_RESULT);
        for (int i = 0; i < computed.size(); i++) {
            resultOf[first + selected[i]] = known.size() + i;
        }
        known.addRows(computed, 0, computed.size());
        resultBytes += 8L * computed.width() * computed.size() + Footprint.objects(computed, 0, computed.size());
        return count;
    }

    synchronized void clear() {
        rows = new KeyTable(types);
        results = null;
        resultOf = new int[0];
        errors.clear();
        resultBytes = 0;
    }
}
