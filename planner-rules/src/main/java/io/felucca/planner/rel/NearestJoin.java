package io.felucca.planner.rel;

import io.felucca.planner.function.Likeness;
import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** An inner join that gives, for each left row, only the pairs that can be in a top-k by their likeness. */
public final class NearestJoin extends Join implements StreamRel {
    private final Likeness likeness;
    private final TopK.Spec top;

    /** {@code likeness} compares two of the join's columns, and is what {@code top} orders by first. */
    public NearestJoin(RelNode left, RelNode right, RexNode condition, Likeness likeness, TopK.Spec top) {
        super(left.getCluster(), left.getTraitSet(), List.of(), left, right, condition, Set.of(), JoinRelType.INNER);
        this.likeness = likeness;
        this.top = top;
    }

    public Likeness likeness() {
        return likeness;
    }

    public TopK.Spec top() {
        return top;
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode condition,
            RelNode left,
            RelNode right,
            JoinRelType type,
            boolean semiJoinDone) {
        return new NearestJoin(left, right, condition, likeness, top);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("by", likeness.function().name() + "(" + likeness.left() + ", " + likeness.right() + ")")
                .item("order", top.order().getFieldCollations().get(0))
                .itemIf("offset", top.offset(), top.offset() != null)
                .item("fetch", top.fetch());
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
