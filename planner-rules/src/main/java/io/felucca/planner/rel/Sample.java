package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** {@code TABLESAMPLE}: keeps each row with the same chance, apart from the others. */
public final class Sample extends SingleRel implements StreamRel {
    private final double share;
    private final @Nullable Long seed;

    /** Without a seed, each run takes another sample. */
    public Sample(RelNode input, double share, @Nullable Long seed) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.share = share;
        this.seed = seed;
    }

    /** The chance that a row is kept, from 0 to 1. */
    public double share() {
        return share;
    }

    public @Nullable Long seed() {
        return seed;
    }

    /** What EXPLAIN says. */
    public String description() {
        return "Sample "
                + BigDecimal.valueOf(share)
                        .movePointRight(2)
                        .stripTrailingZeros()
                        .toPlainString() + "%" + (seed == null ? "" : " with seed " + seed);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Sample(sole(inputs), share, seed);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("share", share).itemIf("seed", seed, seed != null);
    }

    @Override
    public Retraction retraction() {
        return StreamProperties.isInsertOnly(getInput()) ? Retraction.NEVER : Retraction.ANY_ORDER;
    }

    /** What it keeps depends on more than the row, as with a changing function. */
    @Override
    public List<RexNode> expressions() {
        return List.of(getCluster().getRexBuilder().makeCall(SqlStdOperatorTable.RAND));
    }
}
