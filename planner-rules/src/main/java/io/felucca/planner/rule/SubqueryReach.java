package io.felucca.planner.rule;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.IntervalJoin;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.Over;
import io.felucca.planner.rel.TopK;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexInputRef;

/** For how long after the time in one of its outer values a subquery can still change its answer for that value. */
record SubqueryReach(int column) {
    /** The time for a tree that depends on a {@link Domain}, if every stream in it is bounded by that value. */
    Optional<Long> lastChange(RelNode tree) {
        RelNode rel = tree.stripped();
        if (rel instanceof Domain domain) {
            return Optional.ofNullable(domain.delays().get(column));
        } else if (rel instanceof IntervalJoin join && Domain.isIn(join.getLeft()) != Domain.isIn(join.getRight())) {
            int side = Domain.isIn(join.getLeft()) ? 0 : 1;
            RelNode values = join.getInput(side);
            return JoinProperties.isEndless(join.getInput(1 - side))
                    ? TimeBounds.later(
                            lastChange(values), new TimeBounds(join).lastPartner(side, each -> isValue(values, each)))
                    : Optional.empty();
        }
        boolean followsInputs = rel instanceof Project
                || rel instanceof Filter
                || rel instanceof Aggregate
                || rel instanceof SetOp
                || rel instanceof Join
                || rel instanceof TopK
                || rel instanceof Over
                || rel instanceof FlatMap;
        return followsInputs
                ? rel.getInputs().stream()
                        .map(this::lastChange)
                        .reduce(TimeBounds::later)
                        .orElseThrow()
                : Optional.empty();
    }

    /** Whether a column of a tree is the outer value as it is. */
    private boolean isValue(RelNode tree, int index) {
        RelNode rel = tree.stripped();
        if (rel instanceof Project project) {
            return project.getProjects().get(index) instanceof RexInputRef source
                    && isValue(project.getInput(), source.getIndex());
        }
        return rel instanceof Filter ? isValue(rel.getInput(0), index) : rel instanceof Domain && index == column;
    }
}
