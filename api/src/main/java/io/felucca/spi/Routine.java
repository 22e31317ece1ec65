package io.felucca.spi;

import io.felucca.api.Type;
import java.util.List;

/**
 * One overload of a SQL function. It is called from many threads, and its values have the Java classes that
 * {@link Type.Kind} gives. Overloads share a name, and are all of one kind.
 */
public sealed interface Routine permits ScalarFunction, TableFunction, AggregateFunction {
    /** The upper-case SQL name. */
    String name();

    List<Type> parameters();

    /** Whether the last parameter stands for any number of arguments, or none. */
    default boolean variadic() {
        return false;
    }

    /** Whether the argument at this position, from 0, may be null. A NULL anywhere else prevents the call. */
    default boolean acceptsNull(int position) {
        return false;
    }

    /** Whether equal arguments always give equal results. One that reads a file does not. */
    default boolean deterministic() {
        return true;
    }

    /** The type of the argument at this position, from 0. */
    default Type parameter(int position) {
        return parameters().get(Math.min(position, parameters().size() - 1));
    }
}
