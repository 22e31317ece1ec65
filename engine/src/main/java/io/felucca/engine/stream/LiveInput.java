package io.felucca.engine.stream;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.session.Cancellation;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Connector;
import io.felucca.spi.Source;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@linkplain Source#isLive live source} into its stream, on a thread of its own. When the connection fails, it
 * opens another, after a pause that doubles until rows come again.
 */
final class LiveInput {
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    /** How long a source gets to close its connection, before the statement that stopped it goes on. */
    private static final long CLOSING_MILLIS = 2000;

    private final LiveStream stream;
    private final Supplier<Connector> connector;
    private final Supplier<List<AbstractType>> types;
    private final Cancellation stopping = new Cancellation(0);
    private final Thread thread;
    private volatile boolean stopped;
    private volatile Link link = new Link("connecting", null);
    private @Nullable Source source;
    private long pauseMillis = FIRST_PAUSE_MILLIS;

    /**
     * The connection, while no rows come over it.
     *
     * @param state {@code connecting} at first, {@code reconnecting} after a failure, or null while it is up
     * @param error what went wrong last
     */
    record Link(@Nullable String state, @Nullable String error) {
        static final Link UP = new Link(null, null);
    }

    /** The connector is looked up on that thread, so that a database opens even when a plug-in has gone. */
    LiveInput(LiveStream stream, Supplier<Connector> connector, Supplier<List<AbstractType>> types) {
        this.stream = stream;
        this.connector = connector;
        this.types = types;
        this.thread =
                new Thread(this::run, "felucca-input-" + stream.definition().name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    Link link() {
        return stopped ? Link.UP : link;
    }

    /** It must be called outside the sequence. */
    void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        stopping.cancel();
        thread.interrupt();
        try {
            thread.join(CLOSING_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!stopped) {
            try (Source.Reader reader = source().open()) {
                pour(reader);
                link = new Link("reconnecting", "the input ended");
            } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
                link = new Link("reconnecting", e instanceof FeluccaException ? e.getMessage() : e.toString());
            }
            pause();
        }
    }

    private Source source() {
        if (source == null) {
            source = ConnectorStream.redefine(
                    connector.get(), stream.definition(), stream.definition().options());
        }
        return source;
    }

    private void pour(Source.Reader reader) {
        StreamDefinition definition = stream.definition();
        ValueCheck check = ValueCheck.ofRows(definition, types.get(), definition.options());
        for (Source.Chunk chunk = reader.read(); chunk != null && !stopped; chunk = reader.read()) {
            link = Link.UP;
            Batch rows = stream.sift(chunk, check);
            if (rows.size() > 0) {
                stream.insert(rows, stopping);
                pauseMillis = FIRST_PAUSE_MILLIS;
            }
        }
    }

    private void pause() {
        try {
            if (!stopped) {
                Thread.sleep(pauseMillis);
            }
        } catch (InterruptedException e) {
            // Only stop() interrupts this thread, and it has set the flag that ends the loop.
        }
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }
}
