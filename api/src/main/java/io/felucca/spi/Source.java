package io.felucca.spi;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A finite input, which each query reads from its start. */
public interface Source {
    /** The declared columns, or the connector's own if none were declared. */
    List<Field> fields();

    Reader open();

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
