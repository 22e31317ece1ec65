package io.felucca.planner.rel;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** A window over an insert-only input, with the same columns: it turns rows into {@code +} and {@code -}. */
public final class StreamWindow extends SingleRel {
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
}
