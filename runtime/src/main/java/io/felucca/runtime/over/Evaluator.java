package io.felucca.runtime.over;

import org.jspecify.annotations.Nullable;

/** Computes one function over one partition. Between changes, it is asked for positions in rising order. */
interface Evaluator {
    /** The value for the row at a position. It may fail. */
    @Nullable
    Object valueAt(long at);

    /** The first position that it must still read, if it is never again asked for one before {@code at}. */
    long neededFrom(long at);

    /** Hears that the row with this number has been put at a position. */
    default void inserted(long at, int row) {}

    /** Hears that the row with this number has been taken from a position. */
    default void removed(long at, int row) {}

    /** Gives up its memory. */
    default void release() {}
}
