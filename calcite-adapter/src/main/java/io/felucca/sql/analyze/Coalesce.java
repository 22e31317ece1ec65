package io.felucca.sql.analyze;

import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;

/** COALESCE that stays one call. Calcite's becomes a CASE, which evaluates each argument twice. */
final class Coalesce extends SqlFunction {
    static final Coalesce INSTANCE = new Coalesce();

    private Coalesce() {
        super("COALESCE", SqlKind.COALESCE, null, null, OperandTypes.ONE_OR_MORE, SqlFunctionCategory.SYSTEM);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<RelDataType> types = new ArrayList<>();
        List<RelDataType> notQuoted = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            RelDataType type = validator.deriveType(scope, operand);
            types.add(type);
            if (!(operand instanceof SqlCharStringLiteral)) {
                notQuoted.add(type);
            }
        }
        // Text in quotes beside a date or time is one too.
        boolean times = notQuoted.stream().anyMatch(SqlTypeUtil::isDatetime);
        RelDataType common = types.isEmpty() ? null : Types.factory().leastRestrictive(times ? notQuoted : types);
        if (common == null) {
            throw Syntax.invalid(call, "the arguments of COALESCE must have one type. Use CAST to give them one.");
        }
        return Types.factory().createTypeWithNullability(common, types.stream().allMatch(RelDataType::isNullable));
    }

    static RexNode convert(SqlRexContext context, SqlCall call) {
        RelDataType type = context.getValidator().getValidatedNodeType(call);
        List<RexNode> operands = call.getOperandList().stream()
                .map(operand -> context.getRexBuilder().ensureType(type, context.convertExpression(operand), true))
                .toList();
        return operands.size() == 1
                ? operands.get(0)
                : context.getRexBuilder().makeCall(type, SqlStdOperatorTable.COALESCE, operands);
    }
}
