package io.felucca.spi;

import io.felucca.api.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SQL function of one row's values. It is called from many threads. Functions may share a name. */
public interface ScalarFunction {
    /** The upper-case SQL name. */
    String name();

    List<Type> parameters();

    Type result();

    /** Whether equal arguments always give equal results. One that reads a file does not. */
    default boolean deterministic() {
        return true;
    }

    /** About how many nanoseconds a call takes, so that the planner can run cheaper predicates first. */
    default double cost() {
        return 10;
    }

    /**
     * Computes the result. Values have the Java classes that {@link Type.Kind} gives. If any argument is NULL, the
     * result is NULL and this is not called.
     */
    @Nullable
    Object call(Object[] arguments, Environment environment);
}
