package io.felucca.planner.rule;

import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.SubqueryJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Tests the conditions on outer rows before a subquery, UNNEST or table function is joined to them.
 *
 * <pre>
 * Filter(cam = 1 AND score > 0.5)        Filter(score > 0.5)
 *   FlatMap(FACES(frame))          =>      FlatMap(FACES(frame))
 *                                            Filter(cam = 1)
 * </pre>
 */
final class FilterBelowSubquery extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    FilterBelowSubquery(Predicate<RexNode> deterministic) {
        super(Filter.class, "FilterBelowSubquery");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        RelNode join = filter.getInput().stripped();
        if (!(join instanceof SubqueryJoin || join instanceof FlatMap)) {
            return null;
        }
        // Only conditions at the front move, since one may rely on those before it.
        List<RexNode> conjuncts = Rexes.conjuncts(filter.getCondition());
        List<RexNode> moved = conjuncts.stream()
                .takeWhile(each -> Rexes.isOver(each, 0, Rexes.width(join.getInput(0))) && deterministic.test(each))
                .toList();
        if (moved.isEmpty()) {
            return null;
        }
        List<RelNode> inputs = new ArrayList<>(join.getInputs());
        inputs.set(0, Rexes.filter(inputs.get(0), moved));
        return Rexes.filter(join.copy(join.getTraitSet(), inputs), conjuncts.subList(moved.size(), conjuncts.size()));
    }
}
