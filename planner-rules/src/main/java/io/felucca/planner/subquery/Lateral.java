package io.felucca.planner.subquery;

import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.planner.rel.StreamRel;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Joins each row to the rows of a subquery, whose body refers to some arguments as {@link OuterValue}s. */
final class Lateral extends SingleRel implements StreamRel {
    /** Over the input. */
    final List<RexNode> arguments;

    final RelNode body;

    /** Whether a row for which the body gives nothing is joined to NULLs. */
    final boolean pads;

    Lateral(RelNode input, List<RexNode> arguments, RelNode body, boolean pads) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.arguments = arguments;
        this.body = body;
        this.pads = pads;
    }

    @Override
    protected RelDataType deriveRowType() {
        return SqlValidatorUtil.deriveJoinRowType(
                input.getRowType(),
                body.getRowType(),
                pads ? JoinRelType.LEFT : JoinRelType.INNER,
                getCluster().getTypeFactory(),
                null,
                List.of());
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Lateral(sole(inputs), arguments, body, pads);
    }

    @Override
    public List<RexNode> expressions() {
        return arguments;
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
