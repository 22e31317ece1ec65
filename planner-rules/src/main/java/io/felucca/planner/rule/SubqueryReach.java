package io.felucca.planner.rule;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.Over;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rel.WindowSpec;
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
        } else if (rel instanceof Join join && Domain.isIn(join.getLeft()) != Domain.isIn(join.getRight())) {
            int side = Domain.isIn(join.getLeft()) ? 0 : 1;
            RelNode values = join.getInput(side);
            Optional<Long> lastPartner = new TimeBounds(join).lastPartner(side, each -> isValue(values, each));
            return TimeBounds.later(
                    lastChange(values),
                    stay(join.getInput(1 - side)).flatMap(stay -> lastPartner.map(last -> last + stay)));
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

    /** How long after a partner has come it may yet leave. */
    private static Optional<Long> stay(RelNode partners) {
        if (StreamProperties.belowCalculations(partners) instanceof StreamWindow window
                && window.spec() instanceof WindowSpec.Range range) {
            return Optional.of(range.millis()).filter(millis -> millis < TimeBounds.LONGEST);
        }
        return Optional.of(0L).filter(none -> JoinProperties.isEndless(partners));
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
