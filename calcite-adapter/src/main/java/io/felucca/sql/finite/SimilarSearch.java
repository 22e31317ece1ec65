package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.join.Proximity;
import io.felucca.runtime.nearest.Comparison;
import io.felucca.runtime.nearest.Neighbours.Neighbour;
import io.felucca.runtime.state.Ints;
import io.felucca.sql.codegen.GeneratedCode;
import org.jspecify.annotations.Nullable;

/** How a {@link LookupOperator} narrows a key's rows to those whose value in a column is like an outer row's. */
sealed interface SimilarSearch {
    int column();

    Code<Comparison> comparison();

    /** Some of the rows of the key whose first row is given, and among them all that the query can use. */
    Ints find(Frame frame, Batch rows, SimilarRows similar, int first);

    /** The rows that may pass a threshold. {@code sought} yields one row, with the outer value. */
    record Within(Proximity proximity, Operator sought) implements SimilarSearch {
        @Override
        public int column() {
            return proximity.column();
        }

        @Override
        public Code<Comparison> comparison() {
            return proximity.comparison();
        }

        @Override
        public Ints find(Frame frame, Batch rows, SimilarRows similar, int first) {
            Object value = first == RowIndex.END
                    ? null
                    : frame.onlyRow(sought).column(0).get(0);
            return similar.within(first, value, proximity.radius(similar.comparison, frame.bindings()));
        }
    }

    /**
     * The rows that can be in the answer of a sort by the comparison.
     *
     * @param sought yields one row: the outer value, the offset and the limit
     * @param filter what a row must pass to count, given as both sides of the pair
     */
    record Nearest(
            int column,
            Code<Comparison> comparison,
            Operator sought,
            boolean nullsFirst,
            @Nullable GeneratedCode<PairCondition> filter)
            implements SimilarSearch {
        @Override
        public Ints find(Frame frame, Batch rows, SimilarRows similar, int first) {
            if (first == RowIndex.END) {
                return new Ints();
            }
            Batch given = frame.onlyRow(sought);
            Object value = given.column(0).get(0);
            long wanted = given.column(1).getLong(0) + given.column(2).getLong(0);
            PairCondition test = filter == null ? null : frame.instantiate(filter);
            return similar.nearest(first, value, wanted <= 0 ? Long.MAX_VALUE : wanted, row -> {
                frame.checkCancelled();
                return test != null && !test.test(rows, row, rows, row)
                        ? null
                        : new Neighbour(row, similar.comparison.merit(value, similar.value(row), nullsFirst));
            });
        }
    }
}
