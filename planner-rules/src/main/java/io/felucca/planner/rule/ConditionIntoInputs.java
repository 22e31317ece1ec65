package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Filters a join's input by the conditions that read only it, unless its unmatched rows are wanted. An inner join's
 * conditions with a changing function go above it, where their outcome can be remembered.
 *
 * <pre>
 * Join(a.k = b.k AND a.v > 1)        Join(a.k = b.k)
 *   a                           =>     Filter(v > 1)
 *   b                                    a
 *                                      b
 * </pre>
 */
final class ConditionIntoInputs extends Rewrite<LogicalJoin> {
    private final Predicate<RexNode> deterministic;

    ConditionIntoInputs(Predicate<RexNode> deterministic) {
        super(LogicalJoin.class, "ConditionIntoInputs");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(LogicalJoin join, RelBuilder builder) {
        JoinRelType type = join.getJoinType();
        JoinParts parts = new JoinParts(join, List.of());
        List<RexNode> above = new ArrayList<>();
        boolean moved = false;
        for (RexNode conjunct : Rexes.conjuncts(join.getCondition())) {
            if (type == JoinRelType.INNER && !deterministic.test(conjunct)) {
                moved = above.add(conjunct);
            } else if (parts.addToOneSide(conjunct, !type.generatesNullsOnRight(), !type.generatesNullsOnLeft())) {
                moved = true;
            } else {
                parts.addToCondition(conjunct);
            }
        }
        return moved ? Rexes.filter(parts.build(), above) : null;
    }
}
