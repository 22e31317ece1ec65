package io.felucca.planner.rule;

import io.felucca.planner.rel.Over;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * QUALIFY arrives as a filter on a column that the projection computes. It is tested on the functions' own values.
 *
 * <pre>
 * Filter($1)                     Project(a, $1 &lt;= 3)
 *   Project(a, $1 &lt;= 3)    =>      Filter($1 &lt;= 3)
 *     Over                           Over
 * </pre>
 */
final class QualifyBelowProject extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    QualifyBelowProject(Predicate<RexNode> deterministic) {
        super(Filter.class, "QualifyBelowProject");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        List<RexNode> conjuncts = Rexes.conjuncts(filter.getCondition());
        if (conjuncts.isEmpty()
                || !(conjuncts.get(0) instanceof RexInputRef column
                        && filter.getInput().stripped() instanceof Project project
                        && project.getInput().stripped() instanceof Over over
                        && deterministic.test(project.getProjects().get(column.getIndex())))) {
            return null;
        }
        RelNode qualified = Rexes.filter(over, List.of(project.getProjects().get(column.getIndex())));
        return Rexes.filter(
                project.copy(project.getTraitSet(), List.of(qualified)), conjuncts.subList(1, conjuncts.size()));
    }
}
