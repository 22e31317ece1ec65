package io.felucca.planner.rel;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An aggregate whose keys the planner chose. The query has no such groups, so {@code state_ttl} lets none leave. */
public final class ImpliedAggregate extends Aggregate {
    private ImpliedAggregate(
            RelTraitSet traits,
            RelNode input,
            ImmutableBitSet keys,
            @Nullable List<ImmutableBitSet> sets,
            List<AggregateCall> calls) {
        super(input.getCluster(), traits, List.of(), input, keys, sets, calls);
    }

    public static RelNode of(RelNode input, ImmutableBitSet keys, List<AggregateCall> calls) {
        return new ImpliedAggregate(input.getCluster().traitSetOf(Convention.NONE), input, keys, null, calls);
    }

    @Override
    public Aggregate copy(
            RelTraitSet traits,
            RelNode input,
            ImmutableBitSet keys,
            @Nullable List<ImmutableBitSet> sets,
            List<AggregateCall> calls) {
        return new ImpliedAggregate(traits, input, keys, sets, calls);
    }
}
