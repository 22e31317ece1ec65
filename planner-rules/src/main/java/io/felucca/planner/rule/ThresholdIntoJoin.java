package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A threshold on a score that is computed for each pair goes into the join, whose index can search by it. Only the pairs
 * that pass are scored a second time.
 *
 * <pre>
 * Filter(score > 0.9)                               Project(SIMILARITY(a.v, b.v) AS score)
 *   Project(SIMILARITY(a.v, b.v) AS score)   =>       Join(SIMILARITY(a.v, b.v) > 0.9)
 *     Join(true)
 * </pre>
 */
final class ThresholdIntoJoin extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    ThresholdIntoJoin(Predicate<RexNode> deterministic) {
        super(Filter.class, "ThresholdIntoJoin");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof Project project
                && !project.containsOver()
                && project.getInput().stripped() instanceof LogicalJoin join
                && join.getJoinType() == JoinRelType.INNER)) {
            return null;
        }
        List<RexNode> above = new ArrayList<>();
        List<RexNode> thresholds = new ArrayList<>();
        for (RexNode conjunct : Rexes.conjuncts(filter.getCondition())) {
            RexNode moved = Rexes.substitute(conjunct, project.getProjects()::get);
            if (deterministic.test(moved) && Rexes.isThreshold(moved, join)) {
                thresholds.add(moved);
            } else {
                above.add(conjunct);
            }
        }
        return thresholds.isEmpty()
                ? null
                : Rexes.filter(
                        project.copy(project.getTraitSet(), List.of(Rexes.filter(project.getInput(), thresholds))),
                        above);
    }
}
