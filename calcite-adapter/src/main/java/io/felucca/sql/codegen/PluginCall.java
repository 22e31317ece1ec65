package io.felucca.sql.codegen;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.spi.Plugin;
import io.felucca.spi.ScalarFunction;
import io.felucca.value.Conversions;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Calls a plug-in's function. It is serialised as the function's signature, and found again among the plug-ins. */
final class PluginCall implements Code<BoxedFunction> {
    private static final long serialVersionUID = 1;

    private final String name;
    private final Type[] parameters;
    private final transient @Nullable ScalarFunction known;

    PluginCall(ScalarFunction function) {
        name = function.name();
        parameters = function.parameters().toArray(Type[]::new);
        known = function;
    }

    @Override
    public BoxedFunction instantiate(Bindings bindings) {
        ScalarFunction function = known != null ? known : find();
        Type type = function.result();
        return arguments -> {
            Object[] present = new Object[arguments.length];
            for (int i = 0; i < present.length; i++) {
                Object argument = arguments[i];
                if (argument == null) {
                    return null;
                }
                present[i] = argument;
            }
            try {
                Object result = function.call(present, bindings.environment());
                return result == null ? null : Conversions.assign(result, type);
            } catch (RuntimeException e) {
                throw CallFailures.of(name, arguments, e);
            }
        };
    }

    private ScalarFunction find() {
        for (Plugin plugin : ServiceLoader.load(Plugin.class)) {
            for (ScalarFunction function : plugin.functions()) {
                if (function.name().equals(name) && function.parameters().equals(List.of(parameters))) {
                    return function;
                }
            }
        }
        throw new FeluccaException(SqlState.NOT_FOUND, "no plug-in on the class path has the function " + name);
    }
}
