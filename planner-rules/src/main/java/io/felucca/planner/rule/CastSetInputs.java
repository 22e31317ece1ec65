package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Gives every input of a set operation the operation's types, so that equal values are held alike.
 *
 * <pre>
 * Union                  Union
 *   a(INTEGER)     =>      Project(CAST($0 AS DOUBLE))
 *   b(DOUBLE)                a(INTEGER)
 *                          b(DOUBLE)
 * </pre>
 */
final class CastSetInputs extends Rewrite<SetOp> {
    CastSetInputs() {
        super(SetOp.class, "CastSetInputs");
    }

    @Override
    @Nullable
    RelNode rewrite(SetOp operation, RelBuilder builder) {
        List<RelNode> inputs = operation.getInputs().stream()
                .map(input -> cast(input, operation.getRowType(), builder.getRexBuilder()))
                .toList();
        return inputs.equals(operation.getInputs()) ? null : operation.copy(operation.getTraitSet(), inputs);
    }

    private static RelNode cast(RelNode input, RelDataType rowType, RexBuilder builder) {
        List<RexNode> columns = new ArrayList<>();
        for (RexNode column : builder.identityProjects(input.getRowType())) {
            RelDataType own = column.getType();
            RelDataType wanted = builder.getTypeFactory()
                    .createTypeWithNullability(
                            rowType.getFieldList().get(columns.size()).getType(), own.isNullable());
            boolean serves = SqlTypeUtil.equalSansNullability(builder.getTypeFactory(), own, wanted)
                    || (SqlTypeUtil.isCharacter(own) && SqlTypeUtil.isCharacter(wanted))
                    || (SqlTypeUtil.isBinary(own) && SqlTypeUtil.isBinary(wanted));
            columns.add(serves ? column : builder.makeAbstractCast(wanted, column, false));
        }
        return columns.stream().allMatch(RexInputRef.class::isInstance)
                ? input
                : Rexes.project(input, columns, input.getRowType().getFieldNames());
    }
}
