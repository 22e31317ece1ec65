package io.felucca.session;

import java.util.List;
import java.util.function.IntToLongFunction;

/** What running a statement gave. */
public sealed interface Outcome {
    /**
     * The statement was not a query.
     *
     * @param count the update count for a row of arguments
     */
    record Updated(IntToLongFunction count, List<Warning> warnings) implements Outcome {}

    /** The statement was a query. */
    record Rows(Cursor cursor) implements Outcome {}
}
