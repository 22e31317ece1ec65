package io.felucca.sql.types;

import io.felucca.api.Type;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFamily;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes only types that Felucca has. Wherever Calcite asks for CHAR, BINARY, FLOAT or a zoned or coarser time, it gets
 * VARCHAR, VARBINARY, DOUBLE or milliseconds in UTC, so nothing is ever padded or cut to fit one of those.
 */
final class TypeFactory extends JavaTypeFactoryImpl {
    TypeFactory() {
        super(new TypeSystem());
    }

    RelDataType pluginType(Type type, boolean nullable) {
        return canonize(new PluginType(type, nullable));
    }

    @Override
    public Charset getDefaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name) {
        return super.createSqlType(canonical(name));
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name, int precision) {
        SqlTypeName canonical = canonical(name);
        return switch (canonical) {
            case TIME, TIMESTAMP -> super.createSqlType(canonical, TypeSystem.MILLISECOND_DIGITS);
            case DOUBLE -> super.createSqlType(canonical);
            default -> super.createSqlType(canonical, precision);
        };
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
        return type instanceof PluginType plugin
                ? pluginType(plugin.type(), nullable)
                : super.createTypeWithNullability(type, nullable);
    }

    @Override
    public RelDataType enforceTypeWithNullability(RelDataType type, boolean nullable) {
        return type instanceof PluginType plugin
                ? pluginType(plugin.type(), nullable)
                : super.enforceTypeWithNullability(type, nullable);
    }

    /**
     * The common type of text has no limit, since Calcite gives functions such as REPLACE too small a one; and that of
     * a REAL and an exact number is DOUBLE, since a REAL has too few digits. Unlike types have none, but for DATE and TIMESTAMP.
     */
    @Override
    public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
        Set<RelDataTypeFamily> families = types.stream()
                .filter(type -> SqlTypeUtil.isAtomic(type) || type instanceof PluginType)
                .map(RelDataType::getFamily)
                .collect(Collectors.toSet());
        boolean nullable = types.stream().anyMatch(RelDataType::isNullable);
        if (families.equals(Set.of(SqlTypeFamily.DATE, SqlTypeFamily.TIMESTAMP))) {
            return createTypeWithNullability(createSqlType(SqlTypeName.TIMESTAMP), nullable);
        }
        for (RelDataType type : types) {
            if (type instanceof PluginType plugin) {
                boolean alike = families.size() == 1 && types.stream().noneMatch(SqlTypeUtil::isCollection);
                boolean oneLength = types.stream()
                        .allMatch(other -> !(other instanceof PluginType that)
                                || that.type().equals(plugin.type()));
                return alike ? pluginType(oneLength ? plugin.type() : Type.VECTOR, nullable) : null;
            }
        }
        RelDataType common = families.size() > 1 ? null : super.leastRestrictive(types, rule);
        if (common == null) {
            return null;
        }
        SqlTypeName name = common.getSqlTypeName();
        boolean narrow = name == SqlTypeName.REAL && types.stream().anyMatch(SqlTypeUtil::isExactNumeric);
        if (!narrow && !SqlTypeUtil.isString(common)) {
            return common;
        }
        return createTypeWithNullability(createSqlType(narrow ? SqlTypeName.DOUBLE : name), common.isNullable());
    }

    private static SqlTypeName canonical(SqlTypeName name) {
        return switch (name) {
            case CHAR -> SqlTypeName.VARCHAR;
            case BINARY -> SqlTypeName.VARBINARY;
            case FLOAT -> SqlTypeName.DOUBLE;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_TZ -> SqlTypeName.TIMESTAMP;
            default -> name;
        };
    }
}
