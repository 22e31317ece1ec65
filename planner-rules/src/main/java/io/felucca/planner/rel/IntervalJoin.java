package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** A join that forgets the rows of a side with no window once its condition lets no new row match them. */
public final class IntervalJoin extends Join implements StreamRel {
    public IntervalJoin(RelNode left, RelNode right, RexNode condition, JoinRelType type) {
        super(left.getCluster(), left.getTraitSet(), List.of(), left, right, condition, Set.of(), type);
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode condition,
            RelNode left,
            RelNode right,
            JoinRelType type,
            boolean semiJoinDone) {
        return new IntervalJoin(left, right, condition, type);
    }

    @Override
    public Retraction retraction() {
        return joinType == JoinRelType.INNER && getInputs().stream().allMatch(StreamProperties::isInsertOnly)
                ? Retraction.NEVER
                : Retraction.ANY_ORDER;
    }
}
