package io.felucca.spi;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import java.util.List;

/** Somewhere outside the database that named queries write to. */
public interface Sink {
    /**
     * Called once, by CREATE SINK, to find early what would keep it from opening. It changes nothing.
     *
     * @throws io.felucca.api.FeluccaException if it finds that
     */
    default void check() {}

    /** Whether it records each change's op, and so can take a query whose rows leave or change. */
    boolean carriesOps();

    /**
     * Begins to write.
     *
     * @param fields the rows' columns, without {@code _op} and {@code _time}
     * @param resuming whether this sink has written before, and is to go on after that
     * @throws io.felucca.api.FeluccaException if it cannot take such rows, or would destroy what it does not own
     */
    Writer open(List<Field> fields, boolean resuming);

    /** An open sink, used by one thread at a time. A method that throws fails the query that called it. */
    interface Writer extends AutoCloseable {
        /** Takes changes, with their {@link Batch#ops()} and {@link Batch#times()}. */
        void write(Batch changes);

        /** Returns once others can read all that was written. */
        void flush();

        @Override
        void close();
    }
}
