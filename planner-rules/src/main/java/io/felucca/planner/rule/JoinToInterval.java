package io.felucca.planner.rule;

import io.felucca.planner.rel.IntervalJoin;
import io.felucca.planner.rel.JoinProperties;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A join of streams, of which one or both have no window, may forget their rows if its condition bounds the times. This
 * takes the joins that {@link BoundJoinByTime} leaves.
 *
 * <pre>
 * Join(left, b.ts BETWEEN a.ts AND a.ts + 9)        IntervalJoin(the same)
 *   a                                         =>      a
 *   b                                                 b
 * </pre>
 */
final class JoinToInterval extends Rewrite<LogicalJoin> {
    JoinToInterval() {
        super(LogicalJoin.class, "JoinToInterval");
    }

    @Override
    @Nullable
    RelNode rewrite(LogicalJoin join, RelBuilder builder) {
        return join.getInputs().stream().anyMatch(JoinProperties::isEndless) && new TimeBounds(join).coverEndlessSides()
                ? new IntervalJoin(join.getLeft(), join.getRight(), join.getCondition(), join.getJoinType())
                : null;
    }
}
