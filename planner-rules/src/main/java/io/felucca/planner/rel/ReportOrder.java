package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Sorts the rows of each report. Its OFFSET and LIMIT apply to each report too. */
public final class ReportOrder extends Sort implements StreamRel {
    public ReportOrder(RelNode reports, RelCollation order, @Nullable RexNode offset, @Nullable RexNode fetch) {
        super(reports.getCluster(), reports.getTraitSet().replace(order), reports, order, offset, fetch);
    }

    @Override
    public Sort copy(
            RelTraitSet traits, RelNode input, RelCollation order, @Nullable RexNode offset, @Nullable RexNode fetch) {
        return new ReportOrder(input, order, offset, fetch);
    }

    @Override
    public Retraction retraction() {
        return Retraction.NEVER;
    }
}
