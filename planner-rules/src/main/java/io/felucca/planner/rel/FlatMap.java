package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Joins each row to those that UNNEST or a table function gives for it. */
public final class FlatMap extends SingleRel implements StreamRel {
    private final RexCall call;
    private final boolean pads;

    /**
     * A join.
     *
     * @param call has columns of the input as its operands, and the type of the rows that it gives
     * @param pads whether a row for which it gives nothing is joined to NULLs
     */
    public FlatMap(RelNode input, RexCall call, boolean pads) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.call = call;
        this.pads = pads;
    }

    public RexCall call() {
        return call;
    }

    public boolean pads() {
        return pads;
    }

    @Override
    public List<RexNode> expressions() {
        return List.of(call);
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory types = getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row =
                types.builder().addAll(input.getRowType().getFieldList());
        for (RelDataTypeField field : call.getType().getFieldList()) {
            row.add(field.getName(), pads ? types.createTypeWithNullability(field.getType(), true) : field.getType());
        }
        return row.uniquify().build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new FlatMap(sole(inputs), call, pads);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("call", call).itemIf("pads", true, pads);
    }

    @Override
    public Retraction retraction() {
        return StreamProperties.retraction(input);
    }
}
