package io.felucca.runtime.accumulator;

import org.jspecify.annotations.Nullable;

/** A function of rows that are given to it in order. Values have the Java classes that {@code Type.Kind} gives. */
interface Fold {
    /** Takes one row's arguments, in an array that it may keep. */
    void add(@Nullable Object[] arguments);

    /** Takes back a row if it can. After false, it is of no more use. */
    default boolean tryRemove(@Nullable Object[] arguments) {
        return false;
    }

    /** The result so far. More rows may follow. */
    @Nullable
    Object result();

    /** About how much heap it holds. */
    long bytes();
}
