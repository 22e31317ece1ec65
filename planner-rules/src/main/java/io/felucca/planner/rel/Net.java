package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.jspecify.annotations.Nullable;

/** Cancels equal rows that leave and enter in one step. Given keys, it reports a replaced row as an update. */
public final class Net extends SingleRel implements StreamRel {
    private final @Nullable List<Integer> keys;

    public Net(RelNode answer, @Nullable List<Integer> keys) {
        super(answer.getCluster(), answer.getTraitSet(), answer);
        this.keys = keys;
    }

    public @Nullable List<Integer> keys() {
        return keys;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Net(sole(inputs), keys);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).itemIf("keys", keys, keys != null);
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
