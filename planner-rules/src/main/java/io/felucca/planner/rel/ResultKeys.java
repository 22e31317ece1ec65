package io.felucca.planner.rel;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;

/** The keys of a keyed answer that ends in GROUP BY or DISTINCT. */
final class ResultKeys {
    private ResultKeys() {}

    static Optional<List<Integer>> of(Aggregate aggregate) {
        List<Integer> keys =
                IntStream.range(0, aggregate.getGroupCount()).boxed().toList();
        if (!Aggregate.isSimple(aggregate)) {
            return ofGroupingSets(aggregate, keys);
        }
        // DISTINCT changes nothing in an answer that has a key already.
        boolean distinct = aggregate.getAggCallList().isEmpty()
                && keys.size() == aggregate.getInput().getRowType().getFieldCount();
        return distinct ? StreamProperties.keys(aggregate.getInput()).or(() -> Optional.of(keys)) : Optional.of(keys);
    }

    /** A NULL that a grouping set puts in a column looks like a NULL of the data, unless GROUPING tells them apart. */
    private static Optional<List<Integer>> ofGroupingSets(Aggregate aggregate, List<Integer> groupKeys) {
        List<Integer> keys = new ArrayList<>(groupKeys);
        List<AggregateCall> calls = aggregate.getAggCallList();
        Set<Integer> ambiguous = new HashSet<>();
        for (int column : aggregate.getGroupSet()) {
            if (aggregate
                            .getInput()
                            .getRowType()
                            .getFieldList()
                            .get(column)
                            .getType()
                            .isNullable()
                    && !aggregate.getGroupSets().stream().allMatch(set -> set.get(column))) {
                ambiguous.add(column);
            }
        }
        for (int i = 0; i < calls.size(); i++) {
            if (calls.get(i).getAggregation().getKind() == SqlKind.GROUPING
                    && ambiguous.removeAll(calls.get(i).getArgList())) {
                keys.add(groupKeys.size() + i);
            }
        }
        boolean repeats = Set.copyOf(aggregate.getGroupSets()).size()
                < aggregate.getGroupSets().size();
        return ambiguous.isEmpty() && !repeats ? Optional.of(keys) : Optional.empty();
    }
}
