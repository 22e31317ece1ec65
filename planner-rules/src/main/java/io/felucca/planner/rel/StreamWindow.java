package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;

/** A window over an insert-only input, with the same columns: it turns rows into {@code +} and {@code -}. */
public final class StreamWindow extends SingleRel implements StreamRel {
    private final WindowSpec spec;

    public StreamWindow(RelNode input, WindowSpec spec) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.spec = spec;
    }

    public WindowSpec spec() {
        return spec;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new StreamWindow(sole(inputs), spec);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("window", spec);
    }

    @Override
    public Retraction retraction() {
        if (spec instanceof WindowSpec.Unbounded) {
            return Retraction.NEVER;
        }
        return spec instanceof WindowSpec.Predicate ? Retraction.ANY_ORDER : Retraction.IN_ORDER;
    }

    @Override
    public List<RexNode> expressions() {
        return spec instanceof WindowSpec.Predicate predicate ? List.of(predicate.predicate()) : List.of();
    }
}
