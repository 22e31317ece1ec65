package io.felucca.sql.types;

import io.felucca.api.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.type.RelDataTypeComparability;
import org.apache.calcite.rel.type.RelDataTypeFamily;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** VECTOR, or a plug-in's type such as IMAGE. Its values can be equal, but have no order. */
final class PluginType extends RelDataTypeImpl {
    private record Family(String name) implements RelDataTypeFamily {}

    /** Calcite compares families by identity. */
    private static final Map<String, Family> FAMILIES = new ConcurrentHashMap<>();

    private final Type type;
    private final boolean nullable;

    PluginType(Type type, boolean nullable) {
        super(null);
        this.type = type;
        this.nullable = nullable;
        computeDigest();
    }

    Type type() {
        return type;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return SqlTypeName.OTHER;
    }

    @Override
    public boolean isNullable() {
        return nullable;
    }

    @Override
    public RelDataTypeFamily getFamily() {
        return FAMILIES.computeIfAbsent(type.name(), Family::new);
    }

    @Override
    public RelDataTypeComparability getComparability() {
        return RelDataTypeComparability.UNORDERED;
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(type);
    }
}
