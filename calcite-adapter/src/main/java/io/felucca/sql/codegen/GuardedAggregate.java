package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Environment;
import io.felucca.value.Conversions;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A plug-in's aggregate as operators call it. It is serialisable, leaves out the rows with NULLs, gives arguments and
 * results their types, and words the function's failures. After a failure a state is of no more use.
 */
public final class GuardedAggregate implements AggregateFunction, Serializable {
    private static final long serialVersionUID = 1;

    private final RoutineHandle<AggregateFunction> handle;

    public GuardedAggregate(AggregateFunction function) {
        handle = new RoutineHandle<>(AggregateFunction.class, function);
    }

    @Override
    public String name() {
        return handle.get().name();
    }

    @Override
    public List<Type> parameters() {
        return handle.get().parameters();
    }

    @Override
    public boolean variadic() {
        return handle.get().variadic();
    }

    @Override
    public boolean acceptsNull(int position) {
        return true;
    }

    @Override
    public boolean deterministic() {
        return handle.get().deterministic();
    }

    @Override
    public Type result() {
        return handle.get().result();
    }

    @Override
    public boolean retracts() {
        return handle.get().retracts();
    }

    @Override
    public Optional<String> method(Environment environment) {
        return handle.get().method(environment);
    }

    @Override
    public AggregateFunction under(Environment environment) {
        return new GuardedAggregate(handle.get().under(environment));
    }

    @Override
    public State start() {
        AggregateFunction function = handle.get();
        try {
            return new Guard(handle, function.start());
        } catch (RuntimeException e) {
            throw CallFailures.of(function.name(), e);
        }
    }

    /** It is serialisable if the plug-in's state is. */
    private record Guard(RoutineHandle<AggregateFunction> handle, State inner) implements State, Serializable {
        @Override
        public void add(Object[] arguments) {
            change(arguments, inner::add);
        }

        @Override
        public void retract(Object[] arguments) {
            change(arguments, inner::retract);
        }

        private void change(@Nullable Object[] arguments, Consumer<Object[]> action) {
            AggregateFunction function = handle.get();
            if (!RoutineHandle.accepts(function, arguments)) {
                return;
            }
            try {
                Object[] typed = new Object[arguments.length];
                for (int i = 0; i < typed.length; i++) {
                    Object argument = arguments[i];
                    if (argument != null) {
                        typed[i] = Conversions.assign(argument, function.parameter(i));
                    }
                }
                action.accept(typed);
            } catch (RuntimeException e) {
                throw CallFailures.of(function.name(), arguments, e);
            }
        }

        @Override
        public @Nullable Object result() {
            AggregateFunction function = handle.get();
            try {
                Object result = inner.result();
                return result == null ? null : Conversions.assign(result, function.result());
            } catch (RuntimeException e) {
                throw CallFailures.of(function.name(), e);
            }
        }

        @Override
        public long bytes() {
            return inner.bytes();
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GuardedAggregate that && handle.equals(that.handle);
    }

    @Override
    public int hashCode() {
        return handle.hashCode();
    }
}
