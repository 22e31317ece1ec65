package io.felucca.planner.rule;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Filters each branch of a UNION ALL, where the condition can go further down.
 *
 * <pre>
 * Filter(v > 1)          Union(all)
 *   Union(all)             Filter(v > 1)
 *     a            =>        a
 *     b                    Filter(v > 1)
 *                            b
 * </pre>
 */
final class FilterBelowUnion extends Rewrite<Filter> {
    FilterBelowUnion() {
        super(Filter.class, "FilterBelowUnion");
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof Union union && union.all)) {
            return null;
        }
        return union.copy(
                union.getTraitSet(),
                union.getInputs().stream()
                        .map(input -> Rexes.filter(
                                input,
                                List.of(Rexes.substitute(
                                        filter.getCondition(), column -> RexInputRef.of(column, input.getRowType())))))
                        .toList());
    }
}
