package io.felucca.runtime.pattern;

import org.jspecify.annotations.Nullable;

/** A row at its position in a partition, with what has been learnt about it there. */
final class Place {
    final InputRow row;
    final long position;

    /** By variable, the outcome of each condition that depends on no other row's variable, once it is known. */
    final @Nullable Boolean[] outcomes;

    /** The last attempt that came by. */
    Attempt.@Nullable Visit visit;

    Place(InputRow row, long position, int variables) {
        this.row = row;
        this.position = position;
        this.outcomes = new Boolean[variables];
    }
}
