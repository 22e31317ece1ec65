package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Joins inputs that have a key in common before those that have none, whatever their order in FROM.
 *
 * <pre>
 * Join(s.a = t.a AND s.b = u.b)        Join(s.b = u.b)
 *   Join(true)                           Join(s.a = t.a)
 *     t                           =>       t
 *     u                                    s
 *   s                                    u
 * </pre>
 *
 * The conditions are put in a filter on top, from which other rules move them down.
 */
final class AvoidCrossJoin extends Rewrite<LogicalJoin> {
    AvoidCrossJoin() {
        super(LogicalJoin.class, "AvoidCrossJoin");
    }

    @Override
    @Nullable
    RelNode rewrite(LogicalJoin upper, RelBuilder builder) {
        if (upper.getJoinType() != JoinRelType.INNER
                || !(upper.getLeft().stripped() instanceof LogicalJoin lower)
                || lower.getJoinType() != JoinRelType.INNER) {
            return null;
        }
        int second = Rexes.width(lower.getLeft());
        int third = Rexes.width(lower);
        int end = Rexes.width(upper);
        if (equates(lower.getCondition(), 0, second, second, third)) {
            return null;
        }
        List<Integer> order = new ArrayList<>();
        boolean firstLeads = equates(upper.getCondition(), 0, second, third, end);
        if (!firstLeads && !equates(upper.getCondition(), second, third, third, end)) {
            return null;
        }
        order.addAll(firstLeads ? Rexes.range(0, second) : Rexes.range(second, third));
        order.addAll(Rexes.range(third, end));
        order.addAll(firstLeads ? Rexes.range(second, third) : Rexes.range(0, second));
        RelNode joined = builder.push(lower.getInput(firstLeads ? 0 : 1))
                .push(upper.getRight())
                .join(JoinRelType.INNER, builder.literal(true))
                .push(lower.getInput(firstLeads ? 1 : 0))
                .join(JoinRelType.INNER, builder.literal(true))
                .build();
        List<RexNode> conditions = List.of(
                Rexes.renumber(lower.getCondition(), order::indexOf),
                Rexes.renumber(upper.getCondition(), order::indexOf));
        return Rexes.select(
                Rexes.filter(joined, conditions),
                IntStream.range(0, end).mapToObj(order::indexOf).toList());
    }

    private static boolean equates(RexNode condition, int from, int to, int otherFrom, int otherTo) {
        return Rexes.conjuncts(condition).stream()
                .anyMatch(conjunct -> KeyEquality.of(conjunct, from, to, otherFrom, otherTo) != null);
    }
}
