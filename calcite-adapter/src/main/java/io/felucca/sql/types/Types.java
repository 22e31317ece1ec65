package io.felucca.sql.types;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** Translates between Felucca's types and Calcite's. */
public final class Types {
    /** The most digits that a DECIMAL can have. */
    public static final int MAX_DIGITS = 38;

    private static final TypeFactory FACTORY = new TypeFactory();

    private Types() {}

    /** The factory of every type in every plan. It is safe for many threads. */
    public static JavaTypeFactory factory() {
        return FACTORY;
    }

    public static RelDataType toCalcite(Type type, boolean nullable) {
        RelDataType converted = switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME, TIMESTAMP ->
                FACTORY.createSqlType(SqlTypeName.valueOf(type.kind().name()));
            case INTERVAL_MONTHS -> interval(TimeUnit.YEAR, TimeUnit.MONTH);
            case INTERVAL_MILLIS -> interval(TimeUnit.DAY, TimeUnit.SECOND);
            case DECIMAL -> FACTORY.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
            case VARCHAR -> FACTORY.createSqlType(SqlTypeName.VARCHAR, type.precision());
            case VARBINARY -> FACTORY.createSqlType(SqlTypeName.VARBINARY, type.precision());
            case ARRAY -> FACTORY.createArrayType(toCalcite(Objects.requireNonNull(type.element()), true), -1);
            case ABSTRACT -> FACTORY.pluginType(type, nullable);
        };
        return FACTORY.createTypeWithNullability(converted, nullable);
    }

    /** The type with no limit on length or digits, and with at least {@code scale} decimals if its whole part leaves room. */
    public static Type widened(Type type, int scale) {
        return switch (type.kind()) {
            case VARCHAR -> Type.VARCHAR;
            case VARBINARY -> Type.VARBINARY;
            case DECIMAL -> {
                int room = MAX_DIGITS - (type.precision() - type.scale());
                yield Type.decimal(MAX_DIGITS, Math.max(type.scale(), Math.min(scale, room)));
            }
            case ARRAY -> Type.arrayOf(widened(Objects.requireNonNull(type.element()), scale));
            default -> type;
        };
    }

    /** The row type with these columns. */
    public static RelDataType toCalcite(List<Field> fields) {
        RelDataTypeFactory.Builder row = FACTORY.builder();
        fields.forEach(field -> row.add(field.name(), toCalcite(field.type(), field.nullable())));
        return row.build();
    }

    /**
     * The type that holds a Calcite type's values. That of a bare NULL is VARCHAR.
     *
     * @throws FeluccaException if there is none, as for MAP and ROW
     */
    public static Type fromCalcite(RelDataType type) {
        if (type instanceof PluginType plugin) {
            return plugin.type();
        }
        SqlTypeName name = type.getSqlTypeName();
        if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
            return name.isYearMonth() ? Type.INTERVAL_MONTHS : Type.INTERVAL_MILLIS;
        }
        return switch (name) {
            case BOOLEAN -> Type.BOOLEAN;
            case TINYINT -> Type.TINYINT;
            case SMALLINT -> Type.SMALLINT;
            case INTEGER -> Type.INTEGER;
            case BIGINT -> Type.BIGINT;
            case REAL -> Type.REAL;
            case FLOAT, DOUBLE -> Type.DOUBLE;
            case DECIMAL -> Type.decimal(Math.max(type.getPrecision(), type.getScale()), type.getScale());
            case CHAR, VARCHAR -> Type.varchar(length(type));
            case BINARY, VARBINARY -> Type.varbinary(length(type));
            case DATE -> Type.DATE;
            case TIME -> Type.TIME;
            case TIMESTAMP -> Type.TIMESTAMP;
            case NULL -> Type.VARCHAR;
            case ARRAY -> Type.arrayOf(fromCalcite(Objects.requireNonNull(type.getComponentType())));
            default ->
                throw new FeluccaException(
                        SqlState.UNSUPPORTED, "values of type " + name.getSpaceName() + " are not supported");
        };
    }

    /** The columns of a row type. */
    public static List<Field> fields(RelDataType rowType) {
        return rowType.getFieldList().stream()
                .map(field -> new Field(
                        field.getName(),
                        fromCalcite(field.getType()),
                        field.getType().isNullable()))
                .toList();
    }

    /** Whether this is a plug-in's type, such as IMAGE. */
    public static boolean isAbstract(RelDataType type) {
        return type instanceof PluginType;
    }

    private static int length(RelDataType type) {
        return type.getPrecision() > 0 ? type.getPrecision() : Type.UNLIMITED;
    }

    private static RelDataType interval(TimeUnit from, TimeUnit to) {
        return FACTORY.createSqlIntervalType(new SqlIntervalQualifier(from, to, SqlParserPos.ZERO));
    }
}
