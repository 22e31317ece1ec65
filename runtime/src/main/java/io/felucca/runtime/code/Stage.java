package io.felucca.runtime.code;

import io.felucca.api.Batch;

/** A part of a {@link Calculation}, which sees only the rows that the parts before it passed. */
public interface Stage {
    /**
     * As {@link Calculation#apply}, for the rows whose numbers are the first {@code count} of {@code selected}.
     *
     * @return how many of them passed, whose numbers are now at the front
     */
    int apply(Batch in, Batch out, int[] selected, int count, Calculation.Failures failures);
}
