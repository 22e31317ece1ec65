package io.felucca.bench;

import java.sql.SQLException;

/** One side's way to run one workload, again and again. Only {@link #feed} is timed. */
interface Contestant extends AutoCloseable {
    /** Opens the query, with nothing in its windows. */
    void start() throws Exception;

    /** Sends every row, and returns once every result has been read. */
    Tally feed() throws Exception;

    /** Closes the query. */
    default void stop() throws Exception {}

    @Override
    default void close() throws SQLException {}
}
