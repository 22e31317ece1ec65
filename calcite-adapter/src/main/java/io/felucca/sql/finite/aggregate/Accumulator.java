package io.felucca.sql.finite.aggregate;

import org.jspecify.annotations.Nullable;

/** The state of one aggregate for one group. Values have the Java classes that {@code Type.Kind} gives. */
public interface Accumulator {
    /** Takes one row's arguments, in an array that it may keep. */
    void add(@Nullable Object[] arguments);

    /** Takes back the oldest row, if that is cheap. After false, the state is of no more use. */
    default boolean removeOldest(@Nullable Object[] arguments) {
        return false;
    }

    /** The result so far. More rows may follow. */
    @Nullable
    Object result();
}
