package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Makes a WHERE part of an inner join's condition. Over an outer join, it moves the conditions on a side that is never
 * padded down to that side.
 *
 * <pre>
 * Filter(a.k = b.k)
 *   Join(true)        =>   Join(a.k = b.k)
 * </pre>
 */
final class FilterIntoJoin extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    FilterIntoJoin(Predicate<RexNode> deterministic) {
        super(Filter.class, "FilterIntoJoin");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof LogicalJoin join)) {
            return null;
        }
        JoinRelType type = join.getJoinType();
        JoinParts parts = new JoinParts(join, Rexes.conjuncts(join.getCondition()));
        List<RexNode> above = new ArrayList<>();
        List<RexNode> conjuncts = Rexes.conjuncts(filter.getCondition());
        for (RexNode conjunct : conjuncts) {
            if (!deterministic.test(conjunct)) {
                above.add(conjunct);
            } else if (type == JoinRelType.INNER) {
                parts.addToCondition(conjunct);
            } else if (!parts.addToOneSide(conjunct, !type.generatesNullsOnLeft(), !type.generatesNullsOnRight())) {
                above.add(conjunct);
            }
        }
        return above.size() == conjuncts.size() ? null : Rexes.filter(parts.build(), above);
    }
}
