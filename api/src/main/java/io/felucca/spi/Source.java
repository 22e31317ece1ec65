package io.felucca.spi;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The input of a stream. Each query reads a finite one from its start; a {@linkplain #isLive live} one has no end. */
public interface Source {
    /** The declared columns, or the connector's own if none were declared. */
    List<Field> fields();

    /** The name of the field that has the rows' own time, which a stream goes by if it declares no WATERMARK. */
    default Optional<String> timeField() {
        return Optional.empty();
    }

    /**
     * Whether the input is endless, as a camera or a topic is. The engine then keeps one reader open, on a thread of its
     * own, and gives its rows to all queries as if they were inserted. When opening or reading throws, or the reader
     * ends, it opens another after a pause, and shows the message to users meanwhile. Opening and reading may wait, but
     * must give up when the thread is interrupted.
     */
    default boolean isLive() {
        return false;
    }

    Reader open();

    /**
     * What the input is at this moment, such as its files with their sizes and dates, if it is costly to read. Queries
     * whose sources have equal versions may share one reader, so those must give the same chunks, as fast as they can.
     */
    default Optional<Object> version() {
        return Optional.empty();
    }

    /** One pass over the input, used by one thread at a time. */
    interface Reader extends AutoCloseable {
        /** The next few thousand records at most, or null at the end. */
        @Nullable
        Chunk read();

        @Override
        void close();
    }

    /**
     * Consecutive records.
     *
     * @param rows those that were read, which the engine now owns
     * @param origin where a row came from, such as {@code trips.csv, line 12}
     * @param rejected those that could not be read
     */
    record Chunk(Batch rows, IntFunction<String> origin, List<Rejected> rejected) {}

    /** A record that becomes a dead letter. */
    record Rejected(String origin, String text, String cause) {}
}
