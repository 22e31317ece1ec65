package io.felucca.sql.finite;

import io.felucca.runtime.nearest.Comparison;
import io.felucca.runtime.nearest.Neighbours;
import io.felucca.runtime.nearest.Neighbours.Neighbour;
import io.felucca.runtime.nearest.SimilarityIndex;
import io.felucca.runtime.state.Ints;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A similarity index on a column of a {@link RowIndex}. A key, known by its first row, is indexed when it is first searched. */
final class SimilarRows {
    final Comparison comparison;

    private final RowIndex table;
    private final int column;
    private final SimilarityIndex index;
    private final Run.Allowance memory;
    private final BitSet indexed = new BitSet();
    private long counted;

    SimilarRows(RowIndex table, int column, Comparison comparison, Run.Allowance memory) {
        this.table = table;
        this.column = column;
        this.comparison = comparison;
        this.memory = memory;
        index = new SimilarityIndex(comparison, table.rows(), column, true);
    }

    /** The rows of a key that may be within a radius of a value, in their order. */
    Ints within(int first, @Nullable Object value, double radius) {
        Ints found = new Ints();
        if (first != RowIndex.END && value != null) {
            add(first);
            index.within(first, value, radius, found);
            count();
        }
        return found;
    }

    /** The best rows of a key, with their ties, in their order. {@code judge} gives null for a row that is not to count. */
    Ints nearest(int first, @Nullable Object value, long wanted, IntFunction<@Nullable Neighbour> judge) {
        Ints found = new Ints();
        if (first != RowIndex.END) {
            add(first);
            Neighbours best = index.nearest(first, value, wanted, judge);
            best.rows().stream().mapToInt(Neighbour::slot).sorted().forEach(found::add);
            count();
        }
        return found;
    }

    @Nullable
    Object value(int row) {
        return table.rows().column(column).get(row);
    }

    private void add(int first) {
        for (int row = first; row != RowIndex.END && !indexed.get(row); row = table.next(row)) {
            indexed.set(row);
            index.add(first, row);
        }
    }

    private void count() {
        memory.take(index.bytes() - counted);
        counted = index.bytes();
    }
}
