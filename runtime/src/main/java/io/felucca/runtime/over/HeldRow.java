package io.felucca.runtime.over;

import io.felucca.api.FeluccaException;
import org.jspecify.annotations.Nullable;

/** A row that {@link OverRows} keeps, and the values of its functions. */
final class HeldRow {
    final int slot;
    final long arrival;

    /** A {@link FeluccaException} stands for a value that could not be computed. */
    @Nullable
    Object[] results;

    /** The results with which it is in the answer, if it is. */
    @Nullable
    Object @Nullable [] shown;

    /** Whether its results have changed in the present step. */
    boolean changed;

    /** How many windows still need it. */
    int holders;

    HeldRow(int slot, long arrival, int functions) {
        this.slot = slot;
        this.arrival = arrival;
        results = new Object[functions];
    }

    @Nullable
    FeluccaException failure() {
        for (Object result : results) {
            if (result instanceof FeluccaException failure) {
                return failure;
            }
        }
        return null;
    }
}
