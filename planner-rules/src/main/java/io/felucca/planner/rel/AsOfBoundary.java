package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** Tables as they were at the last boundary of some periodic windows. */
public final class AsOfBoundary extends SingleRel implements StreamRel {
    private final List<WindowSpec.Reporting> windows;

    public AsOfBoundary(RelNode tables, List<WindowSpec.Reporting> windows) {
        super(tables.getCluster(), tables.getTraitSet(), tables);
        this.windows = windows;
    }

    public List<WindowSpec.Reporting> windows() {
        return windows;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new AsOfBoundary(sole(inputs), windows);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("windows", windows);
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
