package io.felucca.planner.function;

import io.felucca.spi.TableFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.jspecify.annotations.Nullable;

/** One overload of a table function, as the call of a {@code TableFunctionScan}. Operands have its parameters' types. */
public final class PluginTableFunction extends SqlFunction {
    private final TableFunction function;

    public PluginTableFunction(TableFunction function, RelDataType rowType) {
        super(
                function.name(),
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(rowType),
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.USER_DEFINED_TABLE_FUNCTION);
        this.function = function;
    }

    public TableFunction function() {
        return function;
    }

    @Override
    public boolean isDeterministic() {
        return function.deterministic();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PluginTableFunction that && function.equals(that.function);
    }

    @Override
    public int hashCode() {
        return function.hashCode();
    }
}
