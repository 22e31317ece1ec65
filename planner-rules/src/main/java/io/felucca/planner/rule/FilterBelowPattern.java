package io.felucca.planner.rule;

import io.felucca.planner.rel.PatternMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out whole partitions before they are matched, so that they hold no state and a stream's index can route by them.
 *
 * <pre>
 * Filter(k = 1 AND n > 2)          Filter(n > 2)
 *   PatternMatch(by k)       =>      PatternMatch(by k)
 *     s                                Filter(k = 1)
 *                                        s
 * </pre>
 */
final class FilterBelowPattern extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    FilterBelowPattern(Predicate<RexNode> deterministic) {
        super(Filter.class, "FilterBelowPattern");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof PatternMatch match)) {
            return null;
        }
        List<RexNode> below = new ArrayList<>();
        List<RexNode> above = new ArrayList<>();
        for (RexNode conjunct : Rexes.conjuncts(filter.getCondition())) {
            boolean onKeys = Rexes.isOver(conjunct, 0, match.spec().keys()) && deterministic.test(conjunct);
            (onKeys ? below : above).add(conjunct);
        }
        return below.isEmpty()
                ? null
                : Rexes.filter(match.copy(match.getTraitSet(), List.of(Rexes.filter(match.getInput(), below))), above);
    }
}
