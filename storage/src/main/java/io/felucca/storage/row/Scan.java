package io.felucca.storage.row;

import io.felucca.api.Batch;
import org.jspecify.annotations.Nullable;

/** One pass over a table, used by one thread at a time. */
public interface Scan extends AutoCloseable {
    /** The next rows, which the caller may keep; never an empty batch, and null at the end. */
    @Nullable
    Batch next();

    @Override
    void close();
}
