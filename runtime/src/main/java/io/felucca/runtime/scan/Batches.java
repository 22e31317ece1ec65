package io.felucca.runtime.scan;

import io.felucca.api.Batch;
import org.jspecify.annotations.Nullable;

/** Rows that are read once, a batch at a time, by one thread at a time. */
public interface Batches extends AutoCloseable {
    /** The next rows, or null after the last. The caller may keep the batch, and nobody writes to it again. */
    @Nullable
    Batch next();

    /** Frees what the read holds. It may be called before the end, and more than once. */
    @Override
    void close();
}
