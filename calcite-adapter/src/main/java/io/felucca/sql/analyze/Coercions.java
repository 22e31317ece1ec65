package io.felucca.sql.analyze;

import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's implicit casts, less those that would round a number or otherwise change what was asked. */
final class Coercions extends TypeCoercionImpl {
    /** What text is read as beside an exact number: it holds every BIGINT, and fractions too. */
    private static final Type WIDE = Type.decimal(Types.MAX_DIGITS, 19);

    Coercions(RelDataTypeFactory factory, SqlValidator validator) {
        super(factory, validator);
    }

    @Override
    public @Nullable RelDataType commonTypeForBinaryComparison(
            @Nullable RelDataType left, @Nullable RelDataType right) {
        if (left == null || right == null) {
            return null;
        }
        boolean nullable = left.isNullable() || right.isNullable();
        Type common = common(left, right);
        common = common == null ? common(right, left) : common;
        if (common != null) {
            return Types.toCalcite(common, nullable);
        }
        boolean comparable = left.getFamily().equals(right.getFamily())
                || SqlTypeUtil.isNull(left)
                || SqlTypeUtil.isNull(right)
                || left.isStruct()
                || SqlTypeUtil.isArray(left)
                || readsAs(left, right)
                || readsAs(right, left);
        boolean opaque = Types.isAbstract(left) || Types.isAbstract(right);
        return comparable && !opaque ? super.commonTypeForBinaryComparison(left, right) : null;
    }

    private static @Nullable Type common(RelDataType one, RelDataType other) {
        if (SqlTypeUtil.isCharacter(one) && SqlTypeUtil.isNumeric(other)) {
            return SqlTypeUtil.isExactNumeric(other) ? WIDE : Type.DOUBLE;
        } else if (one.getSqlTypeName() == SqlTypeName.REAL && SqlTypeUtil.isExactNumeric(other)) {
            return Type.DOUBLE;
        } else if (SqlTypeUtil.isCharacter(one) && SqlTypeUtil.isDate(other)) {
            return Type.TIMESTAMP;
        }
        return SqlTypeUtil.isIntType(one) && SqlTypeUtil.isTimestamp(other) ? Type.TIMESTAMP : null;
    }

    private static boolean readsAs(RelDataType from, RelDataType to) {
        return (SqlTypeUtil.isCharacter(from) && (SqlTypeUtil.isDatetime(to) || SqlTypeUtil.isBoolean(to)))
                || (SqlTypeUtil.isDate(from) && SqlTypeUtil.isTimestamp(to));
    }

    /** The common type covers this case, and does not cut a time of day from text compared with a DATE. */
    @Override
    protected boolean dateTimeStringEquality(SqlCallBinding binding, RelDataType left, RelDataType right) {
        return false;
    }

    /** SOME and ALL of a subquery take the casts that IN does, which Calcite gives to IN alone. */
    @Override
    public boolean inOperationCoercion(SqlCallBinding binding) {
        SqlCall call = binding.getCall();
        if (!(call.getOperator() instanceof SqlQuantifyOperator)) {
            return super.inOperationCoercion(binding);
        }
        SqlCall in = SqlStdOperatorTable.IN.createCall(call.getParserPosition(), call.getOperandList());
        boolean coerced = super.inOperationCoercion(new SqlCallBinding(validator, binding.getScope(), in));
        call.setOperand(0, in.operand(0));
        return coerced;
    }

    /** Only 0 and 1 stand for FALSE and TRUE. */
    @Override
    protected boolean booleanEquality(SqlCallBinding binding, RelDataType left, RelDataType right) {
        boolean bit = binding.operands().stream()
                .anyMatch(operand -> operand instanceof SqlNumericLiteral number
                        && List.of("0", "1").contains(number.toValue()));
        return bit && super.booleanEquality(binding, left, right);
    }

    /** A BIGINT to which an interval is added is a time in epoch milliseconds. Text is never a number. */
    @Override
    public boolean binaryArithmeticCoercion(SqlCallBinding binding) {
        SqlKind kind = binding.getOperator().getKind();
        boolean shifted = (kind == SqlKind.PLUS || kind == SqlKind.MINUS)
                && binding.getOperandCount() == 2
                && binding.getOperandType(0).getSqlTypeName() == SqlTypeName.BIGINT
                && SqlTypeUtil.isInterval(binding.getOperandType(1));
        return shifted
                && coerceOperandType(binding.getScope(), binding.getCall(), 0, Types.toCalcite(Type.TIMESTAMP, true));
    }

    /** Only NULL can be coerced to a plug-in's type, and it needs no cast, which Calcite could not write. */
    @Override
    protected boolean needToCast(SqlValidatorScope scope, SqlNode node, RelDataType type, SqlTypeMappingRule rule) {
        return !Types.isAbstract(type) && super.needToCast(scope, node, type, rule);
    }

    @Override
    public @Nullable RelDataType implicitCast(RelDataType given, SqlTypeFamily wanted) {
        RelDataType type = Types.isAbstract(given) ? null : super.implicitCast(given, wanted);
        if (type == null || type.equals(given) || SqlTypeUtil.isNull(given)) {
            return type;
        }
        boolean lossy = SqlTypeUtil.isNumeric(type) || SqlTypeUtil.isBinary(type) || SqlTypeUtil.isBinary(given);
        return lossy ? null : type;
    }
}
