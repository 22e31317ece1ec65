package io.felucca.spi;

import io.felucca.api.Type;
import org.jspecify.annotations.Nullable;

/**
 * A SQL function of a group's rows, for GROUP BY and OVER. A row with a NULL that is not {@linkplain #acceptsNull
 * accepted} is left out.
 */
public non-sealed interface AggregateFunction extends Routine {
    Type result();

    /** Whether a state can take a row back. If not, a group that loses a row is computed again from the others. */
    default boolean retracts() {
        return false;
    }

    /**
     * Whether the last parameter is a TIMESTAMP that a call may leave out. It is then the row's time: a stream's ROWTIME,
     * or the one TIMESTAMP column of a table or subquery. Where rows have no time, it is null if that is {@linkplain
     * #acceptsNull accepted}, and otherwise the call is refused.
     */
    default boolean timed() {
        return false;
    }

    /** The state of a group with no rows. */
    State start();

    /** This function as it works under a statement's settings. The engine starts every state from what this returns. */
    default AggregateFunction under(Environment environment) {
        return this;
    }

    /** What is known of one group's rows. One thread at a time uses it. */
    interface State {
        void add(Object[] arguments);

        /** Takes back any one of the rows that were added. It is called only if the function {@link #retracts}. */
        default void retract(Object[] arguments) {
            throw new UnsupportedOperationException("this aggregate cannot take a row back");
        }

        /** The result so far, or null. More rows may follow. */
        @Nullable
        Object result();

        /** About how much heap this holds. */
        default long bytes() {
            return 64;
        }
    }
}
