package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The first rows of each partition's order, kept current. Of rows that tie, the one that came first is first. */
public final class TopK extends SingleRel implements Ranking {
    /**
     * Which rows are kept: those whose rank is above {@code offset}, by at most {@code fetch}. Each of those is a literal
     * or a parameter.
     *
     * @param rank ROW_NUMBER, RANK or DENSE_RANK
     * @param numbered whether the rank follows the input's columns, as a BIGINT
     * @param isLimit whether it stems from LIMIT or OFFSET, rather than from a bound on a rank. Its partition is then
     *     the planner's choice.
     */
    public record Spec(
            List<Integer> partition,
            RelCollation order,
            SqlKind rank,
            @Nullable RexNode offset,
            @Nullable RexNode fetch,
            boolean numbered,
            boolean isLimit) {

        /** What a sort's ORDER BY, OFFSET and LIMIT keep of each partition. */
        public static Spec of(List<Integer> partition, Sort sort) {
            return new Spec(partition, sort.getCollation(), SqlKind.ROW_NUMBER, sort.offset, sort.fetch, false, true);
        }

        /** Whether no later row of this input can change the rank of an earlier one. */
        public boolean isSettled(RelNode input) {
            return ArrivalOrder.follows(input, order.getFieldCollations());
        }
    }

    private final Spec spec;
    private final boolean perReport;

    public TopK(RelNode input, Spec spec) {
        this(input, spec, false);
    }

    private TopK(RelNode input, Spec spec, boolean perReport) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.perReport = perReport;
        this.spec = spec;
    }

    public Spec spec() {
        return spec;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder row = getCluster()
                .getTypeFactory()
                .builder()
                .addAll(getInput().getRowType().getFieldList());
        return (spec.numbered() ? row.add(spec.rank().name(), SqlTypeName.BIGINT) : row)
                .uniquify()
                .build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new TopK(sole(inputs), spec, perReport);
    }

    @Override
    public boolean isPerReport() {
        return perReport;
    }

    @Override
    public RelNode perReport(RelNode reports) {
        return new TopK(reports, spec, true);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .itemIf("partition", spec.partition(), !spec.partition().isEmpty())
                .item("order", spec.order().getFieldCollations())
                .item("rank", spec.rank())
                .itemIf("offset", spec.offset(), spec.offset() != null)
                .itemIf("fetch", spec.fetch(), spec.fetch() != null)
                .itemIf("numbered", true, spec.numbered())
                .itemIf("perReport", true, perReport);
    }

    @Override
    public Retraction retraction() {
        return perReport || spec.isSettled(getInput()) ? Retraction.NEVER : Retraction.ANY_ORDER;
    }

    @Override
    public List<RexNode> expressions() {
        return Stream.of(spec.offset(), spec.fetch()).filter(Objects::nonNull).toList();
    }
}
