package io.felucca.planner.rule;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Makes two projections one, if one of them only picks columns or gives NULLs, and no expression would be computed twice.
 *
 * <pre>
 * Project($1)
 *   Project(a, b + 1)   =>   Project(b + 1)
 * </pre>
 */
final class MergeProjects extends Rewrite<Project> {
    MergeProjects() {
        super(Project.class, "MergeProjects");
    }

    @Override
    @Nullable
    RelNode rewrite(Project upper, RelBuilder builder) {
        if (!(upper.getInput().stripped() instanceof Project lower)) {
            return null;
        }
        List<RexNode> picks = upper.getProjects();
        if (!onlyPicks(lower) && !(onlyPicks(upper) && picks.stream().distinct().count() == picks.size())) {
            return null;
        }
        List<RexNode> merged = picks.stream()
                .map(each -> Rexes.substitute(each, lower.getProjects()::get))
                .toList();
        return upper.copy(upper.getTraitSet(), lower.getInput(), merged, upper.getRowType());
    }

    private static boolean onlyPicks(Project project) {
        return project.getProjects().stream()
                .allMatch(each -> each instanceof RexInputRef || RexLiteral.isNullLiteral(each));
    }
}
