package io.felucca.sql.analyze;

import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * The uses of standard operators that Calcite refuses or types badly: the difference of two times, the remainder of a
 * DOUBLE, the rounding of a DECIMAL, and a cast between a plug-in's type and its bytes.
 */
final class Overloads {
    private static final List<String> ROUNDING = List.of("ROUND", "TRUNCATE", "CEIL", "FLOOR");

    private Overloads() {}

    static boolean isArithmetic(SqlCall call) {
        return (call.getKind() == SqlKind.MINUS || call.getKind() == SqlKind.MOD) && call.operandCount() == 2;
    }

    /** The type of such a call; null for any other. */
    static @Nullable RelDataType typeOf(SqlCall call, SqlValidatorScope scope) {
        if (ROUNDING.contains(call.getOperator().getName()) && call.operandCount() > 0) {
            return roundedType(call, scope);
        }
        boolean cast = call.getKind() == SqlKind.CAST && call.operand(1) instanceof SqlDataTypeSpec;
        if (!cast && !isArithmetic(call)) {
            return null;
        }
        RelDataType left = scope.getValidator().deriveType(scope, call.operand(0));
        RelDataType right = scope.getValidator().deriveType(scope, call.operand(1));
        return cast ? castType(call, left, right) : arithmeticType(call, left, right);
    }

    /** Converts any call for which {@link #isArithmetic} holds. */
    static RexNode convert(SqlRexContext context, SqlCall call) {
        RelDataType left = context.getValidator().getValidatedNodeTypeIfKnown(call.operand(0));
        RelDataType right = context.getValidator().getValidatedNodeTypeIfKnown(call.operand(1));
        RelDataType type = left == null || right == null ? null : arithmeticType(call, left, right);
        if (type == null) {
            return Objects.requireNonNull(StandardConvertletTable.INSTANCE.get(call))
                    .convertCall(context, call);
        }
        boolean remainder = call.getKind() == SqlKind.MOD;
        List<RexNode> operands = call.getOperandList().stream()
                .map(context::convertExpression)
                .map(operand -> context.getRexBuilder()
                        .ensureType(Types.toCalcite(remainder ? Type.DOUBLE : Type.TIMESTAMP, true), operand, true))
                .toList();
        SqlOperator operator = remainder ? SqlStdOperatorTable.MOD : SqlStdOperatorTable.MINUS_DATE;
        return context.getRexBuilder().makeCall(type, operator, operands);
    }

    /** Calcite takes it that an array can only be cast to another array, and one of numbers can become a VECTOR. */
    static RexNode convertCast(SqlRexContext context, SqlCall cast) {
        RelDataType from = context.getValidator().getValidatedNodeTypeIfKnown(cast.operand(0));
        RelDataType to = context.getValidator().getValidatedNodeTypeIfKnown(cast);
        if (from != null && to != null && from.getComponentType() != null && Types.isAbstract(to)) {
            return context.getRexBuilder().makeCast(to, context.convertExpression(cast.operand(0)));
        }
        return Objects.requireNonNull(StandardConvertletTable.INSTANCE.get(cast))
                .convertCall(context, cast);
    }

    private static @Nullable RelDataType arithmeticType(SqlCall call, RelDataType left, RelDataType right) {
        boolean nullable = left.isNullable() || right.isNullable();
        if (call.getKind() == SqlKind.MINUS) {
            return isInstant(left) && isInstant(right) ? Types.toCalcite(Type.INTERVAL_MILLIS, nullable) : null;
        }
        boolean floating = SqlTypeUtil.isApproximateNumeric(left) || SqlTypeUtil.isApproximateNumeric(right);
        return floating && SqlTypeUtil.isNumeric(left) && SqlTypeUtil.isNumeric(right)
                ? Types.toCalcite(Type.DOUBLE, nullable)
                : null;
    }

    /** A rounded DECIMAL has the decimals that were asked for, and room for a carry: 9.99 rounds to 10.0. */
    private static @Nullable RelDataType roundedType(SqlCall call, SqlValidatorScope scope) {
        List<RelDataType> types = call.getOperandList().stream()
                .map(operand -> scope.getValidator().deriveType(scope, operand))
                .toList();
        RelDataType number = types.get(0);
        if (!SqlTypeUtil.isDecimal(number)
                || types.size() > 2
                || (types.size() == 2 && !SqlTypeUtil.isIntType(types.get(1)))) {
            return null;
        }
        int scale = types.size() == 1 ? 0 : number.getScale();
        if (types.size() == 2 && call.operand(1) instanceof SqlNumericLiteral digits) {
            scale = (int) Math.max(0, Math.min(scale, digits.longValue(false)));
        }
        int precision = Math.min(Types.MAX_DIGITS, number.getPrecision() - number.getScale() + 1 + scale);
        return Types.toCalcite(Type.decimal(precision, scale), types.stream().anyMatch(RelDataType::isNullable));
    }

    private static boolean isInstant(RelDataType type) {
        return SqlTypeUtil.isTimestamp(type) || SqlTypeUtil.isDate(type);
    }

    private static @Nullable RelDataType castType(SqlCall cast, RelDataType from, RelDataType to) {
        if (!Types.isAbstract(from) && !Types.isAbstract(to)) {
            return null;
        }
        boolean same = from.getFamily().equals(to.getFamily()) || SqlTypeUtil.isNull(from);
        boolean spelt = !same
                && (OverloadChoice.spellsVector(Types.fromCalcite(from), Types.fromCalcite(to))
                        || OverloadChoice.spellsVector(Types.fromCalcite(to), Types.fromCalcite(from)));
        if (!same && !spelt && !SqlTypeUtil.isBinary(from) && !SqlTypeUtil.isBinary(to)) {
            throw Syntax.invalid(cast, "cannot cast " + Types.fromCalcite(from) + " to " + Types.fromCalcite(to));
        }
        return Types.factory().createTypeWithNullability(to, from.isNullable());
    }
}
