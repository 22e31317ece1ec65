package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.planner.function.Routines;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import io.felucca.value.Conversions;
import java.util.Arrays;
import java.util.List;

/**
 * Calls a plug-in's scalar function: it gives the result its type, and words the function's failures.
 *
 * @param constant whether the arguments are the same throughout a run
 */
record PluginCall(RoutineHandle<ScalarFunction> handle, boolean constant) implements Code<BoxedFunction> {
    PluginCall(ScalarFunction function, boolean constant) {
        this(new RoutineHandle<>(ScalarFunction.class, function), constant);
    }

    @Override
    public BoxedFunction instantiate(Bindings bindings) {
        ScalarFunction function = handle.get();
        BoxedFunction direct = direct(function, bindings.environment());
        if (!function.deterministic() && constant) {
            return arguments ->
                    bindings.constants().get(List.of(function, Arrays.asList(arguments)), () -> direct.call(arguments));
        } else if (function.deterministic() && Routines.isCostly(function)) {
            bindings.calls().retain();
            return arguments -> bindings.calls().value(function, arguments, () -> direct.call(arguments));
        }
        return direct;
    }

    private static BoxedFunction direct(ScalarFunction function, Environment environment) {
        Type type = function.result();
        return arguments -> {
            if (!RoutineHandle.accepts(function, arguments)) {
                return null;
            }
            try {
                Object result = function.call(arguments, environment);
                return result == null ? null : Conversions.assign(result, type);
            } catch (RuntimeException e) {
                throw CallFailures.of(function.name(), arguments, e);
            }
        };
    }
}
