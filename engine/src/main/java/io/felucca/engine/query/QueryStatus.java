package io.felucca.engine.query;

import org.jspecify.annotations.Nullable;

/**
 * What {@code sys.queries} shows of a query's progress.
 *
 * @param state {@code running}, {@code finished} or {@code failed}
 * @param waitingFor why the query is silent, in words; null while it has work to do
 */
public record QueryStatus(
        String state,
        @Nullable String waitingFor,
        long clock,
        long rowsIn,
        long rowsOut,
        long divertedRows,
        long heldRows,
        long stateBytes,
        @Nullable String error) {}
