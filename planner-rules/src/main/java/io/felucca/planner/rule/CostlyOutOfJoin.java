package io.felucca.planner.rule;

import io.felucca.planner.function.Routines;
import io.felucca.planner.rel.LookupJoin;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A join tests its pairs one at a time. A filter can give them to all the cores, so it takes the costly conditions
 * that no index answers.
 *
 * <pre>
 * Join(a.k = b.k AND DETECT(a.x, b.y) > 0.5)   =>   Filter(DETECT(a.x, b.y) > 0.5)
 *                                                     Join(a.k = b.k)
 * </pre>
 */
final class CostlyOutOfJoin extends Rewrite<Join> {
    CostlyOutOfJoin() {
        super(Join.class, "CostlyOutOfJoin");
    }

    @Override
    @Nullable
    RelNode rewrite(Join join, RelBuilder builder) {
        if (!(join instanceof LookupJoin || join instanceof LogicalJoin)
                || join.getJoinType() != JoinRelType.INNER
                || !Routines.isCostly(join.getCondition())) {
            return null;
        }
        int leftWidth = Rexes.width(join.getLeft());
        Map<Boolean, List<RexNode>> lifted = Rexes.conjuncts(join.getCondition()).stream()
                .collect(Collectors.partitioningBy(each -> Routines.isCostly(each)
                        && !Rexes.isThreshold(each, join)
                        && KeyEquality.of(each, 0, leftWidth, leftWidth, Rexes.width(join)) == null));
        List<RexNode> above = lifted.getOrDefault(true, List.of());
        RexNode condition = Rexes.and(builder.getRexBuilder(), lifted.getOrDefault(false, List.of()));
        return above.isEmpty()
                ? null
                : Rexes.filter(
                        join.copy(
                                join.getTraitSet(),
                                condition,
                                join.getLeft(),
                                join.getRight(),
                                JoinRelType.INNER,
                                false),
                        above);
    }
}
