package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.spi.ScalarFunction;
import io.felucca.value.Conversions;

/** Calls a plug-in's scalar function: it gives the result its type, and words the function's failures. */
record PluginCall(RoutineHandle<ScalarFunction> handle) implements Code<BoxedFunction> {
    PluginCall(ScalarFunction function) {
        this(new RoutineHandle<>(ScalarFunction.class, function));
    }

    @Override
    public BoxedFunction instantiate(Bindings bindings) {
        ScalarFunction function = handle.get();
        Type type = function.result();
        return arguments -> {
            if (!RoutineHandle.accepts(function, arguments)) {
                return null;
            }
            try {
                Object result = function.call(arguments, bindings.environment());
                return result == null ? null : Conversions.assign(result, type);
            } catch (RuntimeException e) {
                throw CallFailures.of(function.name(), arguments, e);
            }
        };
    }
}
