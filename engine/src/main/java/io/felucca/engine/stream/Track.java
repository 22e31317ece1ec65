package io.felucca.engine.stream;

import io.felucca.spi.Source;
import io.felucca.value.Footprint;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a source, with its latest chunks by number. It reads one chunk ahead on another thread, so decoding
 * overlaps the queries' work. Thread-safe.
 */
final class Track {
    /** What is kept for the readers that are behind. */
    private static final long MOST_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    private static final int MOST_CHUNKS = 512;

    /** This part of that is kept even if nobody is behind, for a query that starts a moment later. */
    private static final int SPARE_PART = 8;

    private static final Executor READERS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 500, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), work -> {
                Thread thread = new Thread(work, "felucca-reader");
                thread.setDaemon(true);
                return thread;
            });

    /** A chunk, or none at the source's end. */
    record Found(Source.@Nullable Chunk chunk) {}

    private final Source source;

    // Guarded by reading, which is held for as long as a read takes.
    private final Object reading = new Object();
    private volatile Source.@Nullable Reader reader;
    private @Nullable CompletableFuture<Found> ahead;
    private boolean closed;

    // Changed under this.
    private final Map<Long, Source.Chunk> chunks = new HashMap<>();
    private volatile long first;
    private volatile long end;
    private boolean ended;
    private long bytes;

    Track(Source source) {
        this.source = source;
    }

    /** Opens the source, unless it is open. */
    void open() {
        if (reader == null) {
            synchronized (reading) {
                if (reader == null) {
                    reader = source.open();
                }
            }
        }
    }

    /** The number of the oldest chunk that is kept. */
    long first() {
        return first;
    }

    /** The number of the next chunk to be read. */
    long end() {
        return end;
    }

    /** Null if the chunk has gone, or has not been read yet. */
    synchronized @Nullable Found find(long number) {
        Source.Chunk chunk = chunks.get(number);
        return chunk != null || (ended && number >= end) ? new Found(chunk) : null;
    }

    /** Takes one more chunk, unless the wanted one has come. A failure is thrown to every reader that gets this far. */
    boolean extend(long wanted) {
        synchronized (reading) {
            if (end > wanted) {
                return false;
            }
            Source.Chunk chunk = next();
            synchronized (this) {
                ended = chunk == null;
                if (chunk != null) {
                    chunks.put(end, chunk);
                    end = end + 1;
                    bytes += Footprint.of(chunk.rows());
                }
            }
            if (chunk != null) {
                ahead = readAhead();
            }
        }
        trim(wanted, MOST_BYTES, MOST_CHUNKS);
        return true;
    }

    private Source.@Nullable Chunk next() {
        if (ahead == null) {
            ahead = readAhead();
        }
        try {
            return ahead.join().chunk();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private CompletableFuture<Found> readAhead() {
        Source.Reader open = Objects.requireNonNull(reader);
        return CompletableFuture.supplyAsync(() -> new Found(open.read()), READERS);
    }

    /** Drops the chunks that are not worth keeping, now that the hindmost reader has got this far. */
    void trim(long hindmost) {
        trim(hindmost, MOST_BYTES / SPARE_PART, MOST_CHUNKS / SPARE_PART);
    }

    private synchronized void trim(long before, long mostBytes, int mostChunks) {
        while (first < Math.min(before, end - 1) && (bytes > mostBytes || chunks.size() > mostChunks)) {
            bytes -= Footprint.of(Objects.requireNonNull(chunks.remove(first)).rows());
            first = first + 1;
        }
    }

    void close() {
        synchronized (reading) {
            if (ahead != null) {
                // Nobody wants this chunk, or its failure.
                ahead.handle((chunk, failure) -> true).join();
            }
            Source.Reader open = reader;
            if (open != null && !closed) {
                closed = true;
                open.close();
            }
        }
    }
}
