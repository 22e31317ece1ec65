package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** {@code state_ttl}: the rows of its input's idle keys leave. The input is the node that holds those keys. */
public final class Expiry extends SingleRel implements StreamRel {
    private final long millis;

    public Expiry(RelNode keyed, long millis) {
        super(keyed.getCluster(), keyed.getTraitSet(), keyed);
        this.millis = millis;
    }

    public long millis() {
        return millis;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Expiry(sole(inputs), millis);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("millis", millis);
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
