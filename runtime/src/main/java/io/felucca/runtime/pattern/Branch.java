package io.felucca.runtime.pattern;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One way in which an attempt can go on. Two branches are equal if the same rows would complete both, so only the
 * preferred one of them is kept.
 */
final class Branch {
    /** The variables that rows were taken as, from the last row back. */
    static final class Path {
        final int variable;
        final @Nullable Path before;

        Path(int variable, @Nullable Path before) {
            this.variable = variable;
            this.before = before;
        }
    }

    /** The state that is to take the next row. */
    final int state;

    final @Nullable Object[] memories;
    final @Nullable Path path;

    Branch(int state, @Nullable Object[] memories, @Nullable Path path) {
        this.state = state;
        this.memories = memories;
        this.path = path;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Branch that && state == that.state && Arrays.equals(memories, that.memories);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(memories) + state;
    }
}
