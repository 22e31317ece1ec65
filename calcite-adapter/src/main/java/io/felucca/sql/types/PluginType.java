package io.felucca.sql.types;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.type.RelDataTypeComparability;
import org.apache.calcite.rel.type.RelDataTypeFamily;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** A plug-in's type, such as IMAGE. Its values can be equal, but have no order. */
final class PluginType extends RelDataTypeImpl {
    private record Family(String name) implements RelDataTypeFamily {}

    /** Calcite compares families by identity. */
    private static final Map<String, Family> FAMILIES = new ConcurrentHashMap<>();

    private final String name;
    private final boolean nullable;

    PluginType(String name, boolean nullable) {
        super(null);
        this.name = name;
        this.nullable = nullable;
        computeDigest();
    }

    String name() {
        return name;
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
        return FAMILIES.computeIfAbsent(name, Family::new);
    }

    @Override
    public RelDataTypeComparability getComparability() {
        return RelDataTypeComparability.UNORDERED;
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(name);
    }
}
