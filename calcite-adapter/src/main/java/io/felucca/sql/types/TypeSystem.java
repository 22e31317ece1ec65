package io.felucca.sql.types;

import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The limits of types, and the types of sums and averages. */
final class TypeSystem extends RelDataTypeSystemImpl {
    static final int MILLISECOND_DIGITS = 3;
    private static final int LEAST_AVERAGE_SCALE = 6;

    @Override
    public int getMaxPrecision(SqlTypeName name) {
        return switch (name) {
            case DECIMAL -> Types.MAX_DIGITS;
            case CHAR, VARCHAR, BINARY, VARBINARY -> Integer.MAX_VALUE;
            default -> super.getMaxPrecision(name);
        };
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
        if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
            return SqlTypeName.MAX_INTERVAL_START_PRECISION;
        }
        return name == SqlTypeName.TIME || name == SqlTypeName.TIMESTAMP
                ? MILLISECOND_DIGITS
                : super.getDefaultPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? Types.MAX_DIGITS : super.getMaxScale(name);
    }

    @Override
    public RoundingMode roundingMode() {
        return RoundingMode.HALF_UP;
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
        if (SqlTypeUtil.isIntType(argument)) {
            return factory.createTypeWithNullability(factory.createSqlType(SqlTypeName.BIGINT), argument.isNullable());
        }
        return widened(factory, argument, 0);
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
        return widened(factory, argument, LEAST_AVERAGE_SCALE);
    }

    @Override
    public RelDataType deriveCovarType(RelDataTypeFactory factory, RelDataType first, RelDataType second) {
        return factory.createTypeWithNullability(
                factory.createSqlType(SqlTypeName.DOUBLE), first.isNullable() || second.isNullable());
    }

    private static RelDataType widened(RelDataTypeFactory factory, RelDataType argument, int leastScale) {
        if (!SqlTypeUtil.isNumeric(argument)) {
            return argument;
        }
        RelDataType wide = SqlTypeUtil.isDecimal(argument)
                ? factory.createSqlType(
                        SqlTypeName.DECIMAL, Types.MAX_DIGITS, Math.max(argument.getScale(), leastScale))
                : factory.createSqlType(SqlTypeName.DOUBLE);
        return factory.createTypeWithNullability(wide, argument.isNullable());
    }
}
