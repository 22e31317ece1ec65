package io.felucca.planner.function;

import io.felucca.spi.ScalarFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.jspecify.annotations.Nullable;

/** One overload of a plug-in's function. In a relational tree its operands have its parameters' types. */
public final class PluginFunction extends SqlFunction {
    private final ScalarFunction function;

    public PluginFunction(ScalarFunction function, SqlReturnTypeInference result, SqlOperandTypeChecker operands) {
        super(
                function.name(),
                SqlKind.OTHER_FUNCTION,
                result,
                null,
                operands,
                SqlFunctionCategory.USER_DEFINED_FUNCTION);
        this.function = function;
    }

    public ScalarFunction function() {
        return function;
    }

    @Override
    public boolean isDeterministic() {
        return function.deterministic();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PluginFunction that && function.equals(that.function);
    }

    @Override
    public int hashCode() {
        return function.hashCode();
    }
}
