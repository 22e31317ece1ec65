package io.felucca.planner.rule;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Tests the conditions on a projection's plain columns before the projection computes the others.
 *
 * <pre>
 * Filter($0 > 1 AND $1 > 2)        Filter($1 > 2)
 *   Project(a, f(b))          =>     Project(a, f(b))
 *                                      Filter(a > 1)
 * </pre>
 *
 * Only conditions at the front move, since one may rely on those before it.
 */
final class FilterBelowProject extends Rewrite<Filter> {
    FilterBelowProject() {
        super(Filter.class, "FilterBelowProject");
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof Project project)) {
            return null;
        }
        List<RexNode> conjuncts = Rexes.conjuncts(filter.getCondition());
        List<RexNode> moved = conjuncts.stream()
                .takeWhile(each -> Rexes.columnsOf(each).asList().stream()
                        .allMatch(column -> project.getProjects().get(column) instanceof RexInputRef))
                .map(each -> Rexes.substitute(each, project.getProjects()::get))
                .toList();
        if (moved.isEmpty()) {
            return null;
        }
        RelNode projected = project.copy(project.getTraitSet(), List.of(Rexes.filter(project.getInput(), moved)));
        return Rexes.filter(projected, conjuncts.subList(moved.size(), conjuncts.size()));
    }
}
