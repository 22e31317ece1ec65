package io.felucca.sql.codegen;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where generated code puts the arguments of one call to a {@link BoxedFunction}, and finds its result. */
public final class Invocation {
    /** What the constructor is told about a call. */
    record Target(Object function, List<Type> parameters, Type result) implements Serializable {}

    private final BoxedFunction function;
    private final Batch arguments;
    private final Column result;

    /** Readies the call that generated code has among its constants. */
    public Invocation(Object constant, Bindings bindings) {
        Target target = (Target) constant;
        function = target.function() instanceof Code<?> code
                ? (BoxedFunction) code.instantiate(bindings)
                : (BoxedFunction) target.function();
        arguments = new Batch(target.parameters(), 1);
        result = new Column(target.result(), 1);
    }

    /** The column whose row 0 is to hold an argument. */
    public Column argument(int index) {
        return arguments.column(index);
    }

    /** Returns a column whose row 0 holds the result. */
    public Column call() {
        @Nullable Object[] values = new Object[arguments.width()];
        for (int i = 0; i < values.length; i++) {
            values[i] = arguments.column(i).get(0);
        }
        result.set(0, function.call(values));
        return result;
    }
}
