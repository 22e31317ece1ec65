package io.felucca.sql.analyze;

import io.felucca.sql.types.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Builds row expressions that know plug-in types, and whose comparisons show the columns that they compare. */
final class RowExpressions extends RexBuilder {
    RowExpressions() {
        super(Types.factory());
    }

    @Override
    public RexNode makeCast(
            SqlParserPos position,
            RelDataType type,
            RexNode value,
            boolean matchNullability,
            boolean safe,
            RexLiteral format) {
        if (!Types.isAbstract(type)) {
            return super.makeCast(position, type, value, matchNullability, safe, format);
        }
        return RexLiteral.isNullLiteral(value)
                ? makeLiteral(null, type, SqlTypeName.NULL)
                : makeAbstractCast(position, type, value, safe, format);
    }

    @Override
    public RexNode makeCall(SqlParserPos position, RelDataType type, SqlOperator operator, List<RexNode> operands) {
        return super.makeCall(position, type, operator, compared(operator, operands));
    }

    @Override
    public RexNode makeCall(SqlParserPos position, SqlOperator operator, List<? extends RexNode> operands) {
        return super.makeCall(position, operator, compared(operator, operands));
    }

    private static List<RexNode> compared(SqlOperator operator, List<? extends RexNode> operands) {
        boolean comparison = operator.getKind().belongsTo(SqlKind.BINARY_COMPARISON);
        return operands.stream()
                .map(operand -> comparison ? withoutIdleCast(operand) : operand)
                .toList();
    }

    /** Drops a cast that only allows NULL or lifts a limit on length, which would hide a key from joins and indexes. */
    private static RexNode withoutIdleCast(RexNode node) {
        if (node.getKind() != SqlKind.CAST) {
            return node;
        }
        RexNode value = ((RexCall) node).getOperands().get(0);
        RelDataType to = node.getType();
        boolean unlimited = SqlTypeUtil.isCharacter(to)
                && SqlTypeUtil.isCharacter(value.getType())
                && to.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED;
        return unlimited || SqlTypeUtil.equalSansNullability(Types.factory(), to, value.getType()) ? value : node;
    }
}
