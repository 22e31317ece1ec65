package io.felucca.planner.rule;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * UNION is the distinct rows of UNION ALL.
 *
 * <pre>
 * Union     =>   Aggregate(by every column)
 *                  Union(all)
 * </pre>
 */
final class UnionToDistinct extends Rewrite<Union> {
    UnionToDistinct() {
        super(Union.class, "UnionToDistinct");
    }

    @Override
    @Nullable
    RelNode rewrite(Union union, RelBuilder builder) {
        if (union.all) {
            return null;
        }
        RelNode all = union.copy(union.getTraitSet(), union.getInputs(), true);
        return LogicalAggregate.create(all, List.of(), ImmutableBitSet.range(Rexes.width(all)), null, List.of());
    }
}
