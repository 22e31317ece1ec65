package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * One use of an item of WITH that has a changing function, such as RAND(). No rule carries anything from above into it, so
 * the copies with one number stay equal, and only the first is run.
 */
public final class SharedRows extends SingleRel implements StreamRel {
    private final int item;

    public SharedRows(RelNode input, int item) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.item = item;
    }

    public int item() {
        return item;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new SharedRows(sole(inputs), item);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("item", item);
    }

    @Override
    public Retraction retraction() {
        return StreamProperties.retraction(input);
    }
}
