package io.felucca.sql.extension;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.spi.Routine;
import io.felucca.value.Texts;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One overload that a user's class gives. It is serialised as its declaration, and made again from the class. */
abstract class JavaRoutine implements Serializable {
    private static final long serialVersionUID = 1;

    /** What the overloads are made from. */
    interface Origin extends Serializable {
        List<Routine> routines();
    }

    /**
     * What all the overloads of one name share.
     *
     * @param strict whether a NULL prevents the call even where Java could take a null
     */
    record Heading(Origin origin, String name, boolean deterministic, boolean strict) {}

    private final transient Heading heading;
    final transient Parameters inputs;

    JavaRoutine(Heading heading, Parameters inputs) {
        this.heading = heading;
        this.inputs = inputs;
    }

    public final String name() {
        return heading.name();
    }

    public final List<Type> parameters() {
        return inputs.types();
    }

    public final Type parameter(int position) {
        return inputs.at(position).type();
    }

    public final boolean variadic() {
        return inputs.repeated() != null;
    }

    public final boolean acceptsNull(int position) {
        return !heading.strict() && !inputs.at(position).primitive();
    }

    public final boolean deterministic() {
        return heading.deterministic();
    }

    /** The failure, with the call in front as SQL would write it. */
    final FeluccaException during(@Nullable Object[] arguments, FeluccaException failure) {
        return failure.at(
                Arrays.stream(arguments).map(Texts::quote).collect(Collectors.joining(", ", name() + "(", ")")));
    }

    final Object writeReplace() {
        return new Reference(heading.origin(), getClass(), name(), parameters(), variadic());
    }

    private record Reference(Origin origin, Class<?> kind, String name, List<Type> parameters, boolean variadic)
            implements Serializable {
        private Object readResolve() {
            return origin.routines().stream()
                    .filter(routine -> kind.isInstance(routine)
                            && routine.name().equals(name)
                            && routine.parameters().equals(parameters)
                            && routine.variadic() == variadic)
                    .findFirst()
                    .orElseThrow(() -> new FeluccaException(
                            SqlState.NOT_FOUND,
                            "the class of " + name + " no longer has the method that a plan calls"));
        }
    }
}
