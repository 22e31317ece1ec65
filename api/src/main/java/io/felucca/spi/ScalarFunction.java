package io.felucca.spi;

import io.felucca.api.Type;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A SQL function of one row's values. */
public non-sealed interface ScalarFunction extends Routine {
    /** The name of a function that {@code CAST} calls, to turn its one parameter into its result, if either is abstract. */
    String CAST = "CAST";

    Type result();

    /**
     * Whether one call with constant arguments may serve a whole run of a query, even if the function is not
     * deterministic. That suits one that reads a file, and not one that draws a random number.
     */
    default boolean stable() {
        return true;
    }

    /**
     * How joins and searches for the nearest rows can index this function. It is asked only of a deterministic DOUBLE
     * function of two values of one type, which accepts no NULL.
     */
    default Optional<Embedding> embedding() {
        return Optional.empty();
    }

    /** Computes the result. A NULL that is not {@linkplain #acceptsNull accepted} makes it NULL, with no call. */
    @Nullable
    Object call(Object[] arguments, Environment environment);
}
