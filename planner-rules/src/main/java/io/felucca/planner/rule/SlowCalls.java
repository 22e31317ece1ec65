package io.felucca.planner.rule;

import io.felucca.planner.function.Routines;
import io.felucca.planner.rel.FlatMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** Tells where a tree calls {@linkplain Routines#isSlow slow} functions. */
final class SlowCalls {
    private SlowCalls() {}

    static boolean areAt(RelNode rel) {
        return expressions(rel).stream().anyMatch(Routines::isSlow);
    }

    static boolean areAtOrBelow(RelNode rel) {
        return any(rel, Routines::isSlow);
    }

    private static boolean any(RelNode rel, Predicate<RexNode> test) {
        return expressions(rel).stream().anyMatch(test)
                || rel.stripped().getInputs().stream().anyMatch(input -> any(input, test));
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
