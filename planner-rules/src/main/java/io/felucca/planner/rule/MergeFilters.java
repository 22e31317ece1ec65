package io.felucca.planner.rule;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Makes two filters one. The lower is still tested first, since it may guard the upper.
 *
 * <pre>
 * Filter(b)
 *   Filter(a)   =>   Filter(a AND b)
 * </pre>
 */
final class MergeFilters extends Rewrite<Filter> {
    MergeFilters() {
        super(Filter.class, "MergeFilters");
    }

    @Override
    @Nullable
    RelNode rewrite(Filter upper, RelBuilder builder) {
        return upper.getInput().stripped() instanceof Filter lower
                ? Rexes.filter(lower.getInput(), List.of(lower.getCondition(), upper.getCondition()))
                : null;
    }
}
