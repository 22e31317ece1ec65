package io.felucca.planner.rel;

import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The ORDER BY, OFFSET and LIMIT of a whole query. They shape its result, where those of a subquery only choose rows. */
public final class OutermostSort extends Sort {
    public OutermostSort(RelNode input, RelCollation order, @Nullable RexNode offset, @Nullable RexNode fetch) {
        super(input.getCluster(), input.getTraitSet().replace(order), input, order, offset, fetch);
    }

    @Override
    public Sort copy(
            RelTraitSet traits, RelNode input, RelCollation order, @Nullable RexNode offset, @Nullable RexNode fetch) {
        return new OutermostSort(input, order, offset, fetch);
    }
}
