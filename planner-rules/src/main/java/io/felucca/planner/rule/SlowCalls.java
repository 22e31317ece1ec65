package io.felucca.planner.rule;

import io.felucca.planner.function.Routines;
import io.felucca.planner.rel.FlatMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** Tells where a tree calls {@linkplain Routines#isSlow slow} functions. */
final class SlowCalls {
    private SlowCalls() {}

    static boolean areAtOrBelow(RelNode rel) {
        RelNode node = rel.stripped();
        return expressions(node).stream().anyMatch(Routines::isSlow)
                || (node instanceof Aggregate aggregate
                        && aggregate.getAggCallList().stream()
                                .flatMap(call -> Routines.of(call.getAggregation()))
                                .anyMatch(Routines::isSlow))
                || node.getInputs().stream().anyMatch(SlowCalls::areAtOrBelow);
    }

    /** The expressions of a filter, a projection, a join or a table function's join. */
    static List<RexNode> expressions(RelNode rel) {
        RelNode node = rel.stripped();
        if (node instanceof Filter filter) {
            return List.of(filter.getCondition());
        } else if (node instanceof Project project) {
            return project.getProjects();
        } else if (node instanceof Join join) {
            return List.of(join.getCondition());
        }
        return node instanceof FlatMap flatMap ? flatMap.expressions() : List.of();
    }
}
