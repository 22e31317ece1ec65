package io.felucca.planner.rule;

import io.felucca.planner.function.ClockFunctions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * All the rows of a periodic report have the same bounds, so to group by one is to group by a constant.
 *
 * <pre>
 * Aggregate(by $0, $1)                   Project(WINDOW_END(), $1, ...)
 *   Project(WINDOW_END(), k)      =>       Aggregate(by $0, $1)
 *                                            Project(NULL, k)
 * </pre>
 */
final class BoundsOutOfGrouping extends Rewrite<Aggregate> {
    BoundsOutOfGrouping() {
        super(Aggregate.class, "BoundsOutOfGrouping");
    }

    @Override
    @Nullable
    RelNode rewrite(Aggregate aggregate, RelBuilder builder) {
        if (!(aggregate.getInput().stripped() instanceof Project input)) {
            return null;
        }
        ImmutableBitSet arguments =
                ImmutableBitSet.of(RelOptUtil.getAllFields2(ImmutableBitSet.of(), aggregate.getAggCallList()));
        List<RexNode> below = new ArrayList<>(input.getProjects());
        List<RexNode> above = new ArrayList<>(builder.getRexBuilder().identityProjects(aggregate.getRowType()));
        for (int key : aggregate.getGroupSet().except(arguments)) {
            RexNode value = below.get(key);
            if (ClockFunctions.isBound(value)
                    && aggregate.getGroupSets().stream().allMatch(set -> set.get(key))) {
                above.set(aggregate.getGroupSet().indexOf(key), value);
                below.set(key, builder.getRexBuilder().makeNullLiteral(value.getType()));
            }
        }
        if (below.equals(input.getProjects())) {
            return null;
        }
        RelNode constants = input.copy(input.getTraitSet(), input.getInput(), below, input.getRowType());
        return builder.push(aggregate.copy(aggregate.getTraitSet(), List.of(constants)))
                .project(above, aggregate.getRowType().getFieldNames())
                .build();
    }
}
