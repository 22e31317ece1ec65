package io.felucca.runtime.code;

import io.felucca.api.Batch;

/** A fused filter and projection. */
public interface Calculation {
    /** Hears of each row on which an expression threw. */
    interface Failures {
        void failed(int row, RuntimeException cause);
    }

    /**
     * Evaluates every row of {@code in}. The n-th row that passes the filter has its number put in
     * {@code selected[n]}, and its expressions in row n of {@code out}. A row that fails does not pass. The caller has
     * made room, and sets the size of {@code out}. {@code NOW()} is the row's entry in {@link Batch#times()}.
     *
     * @return how many rows passed
     */
    int apply(Batch in, Batch out, int[] selected, Failures failures);
}
