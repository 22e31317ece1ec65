package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** An inner or left join of a stream's rows, on the left, to tables as they are at each row. It retracts nothing. */
public final class LookupJoin extends Join implements StreamRel {
    public LookupJoin(RelNode stream, RelNode tables, RexNode condition, JoinRelType type) {
        super(stream.getCluster(), stream.getTraitSet(), List.of(), stream, tables, condition, Set.of(), type);
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode condition,
            RelNode left,
            RelNode right,
            JoinRelType type,
            boolean semiJoinDone) {
        return new LookupJoin(left, right, condition, type);
    }

    @Override
    public Retraction retraction() {
        return Retraction.NEVER;
    }
}
