package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** The {@code FOR} of a predicate window: the rows of the keys that have been in the input for a time, with no break. */
public final class Hold extends SingleRel implements StreamRel {
    private final List<Integer> keys;
    private final long millis;

    public Hold(RelNode input, List<Integer> keys, long millis) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.keys = keys;
        this.millis = millis;
    }

    public List<Integer> keys() {
        return keys;
    }

    public long millis() {
        return millis;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Hold(sole(inputs), keys, millis);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("keys", keys).item("millis", millis);
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
