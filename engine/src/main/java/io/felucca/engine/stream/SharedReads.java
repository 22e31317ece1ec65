package io.felucca.engine.stream;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.runtime.schedule.Scheduler;
import io.felucca.spi.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the queries that are near each other in a file share one {@link Track}, so that a frame is decoded once and they
 * all get the same handle. No query waits for a slower one: that one falls off the track's end, and reads for itself
 * until it reaches a track again. Thread-safe.
 */
final class SharedReads {
    /** Each fall costs a read from the start, so a query that keeps being overtaken ends up on a track of its own. */
    private static final int MOST_FALLS = 3;

    /** Guarded by this, as is each follower's place. */
    private final List<Follower> followers = new ArrayList<>();

    /** A reader that gives what {@code source.open()} would. Sources with equal keys give the same chunks. */
    Source.Reader open(Source source, Object key) {
        Follower follower = new Follower(source, key);
        synchronized (this) {
            followers.add(follower);
        }
        try {
            follower.board();
        } catch (RuntimeException | Error e) {
            follower.close();
            throw e;
        }
        return follower;
    }

    private final class Follower implements Source.Reader {
        private final Source source;
        private Object key;
        private @Nullable Track track;
        private long position;
        private int falls;

        Follower(Source source, Object key) {
            this.source = source;
            this.key = key;
        }

        @Override
        public Source.@Nullable Chunk read() {
            Track best = board();
            if (best.end() <= position) {
                Scheduler.aside(() -> best.extend(position));
            }
            Track.Found found = best.find(position);
            Batch rows = new Batch(Field.types(source.fields()), 0);
            if (found == null) {
                // The track is still on its way here, or has just gone by.
                return new Source.Chunk(rows, String::valueOf, List.of());
            }
            Source.Chunk chunk = found.chunk();
            if (chunk == null) {
                return null;
            }
            best.trim(advance());
            rows.addRows(chunk.rows(), 0, chunk.rows().size());
            return new Source.Chunk(rows, chunk.origin(), chunk.rejected());
        }

        /** Moves to the track that is furthest on and has not left this reader behind, or else to a new one. */
        Track board() {
            Track before = track;
            Track best = null;
            synchronized (SharedReads.this) {
                if (before != null && before.first() > position && ++falls == MOST_FALLS) {
                    key = new Object();
                }
                for (Follower other : followers) {
                    Track offered = other.track;
                    if (offered != null
                            && other.key.equals(key)
                            && offered.first() <= position
                            && (best == null || offered.end() > best.end())) {
                        best = offered;
                    }
                }
                if (best == null) {
                    best = new Track(source);
                }
                track = best;
            }
            leave(before);
            best.open();
            return best;
        }

        /** Returns the position of the hindmost reader of the same file. */
        private long advance() {
            synchronized (SharedReads.this) {
                position++;
                return followers.stream()
                        .filter(other -> other.key.equals(key))
                        .mapToLong(other -> other.position)
                        .min()
                        .orElse(position);
            }
        }

        private void leave(@Nullable Track left) {
            if (left == null) {
                return;
            }
            synchronized (SharedReads.this) {
                if (followers.stream().anyMatch(other -> left.equals(other.track))) {
                    return;
                }
            }
            left.close();
        }

        @Override
        public void close() {
            synchronized (SharedReads.this) {
                followers.remove(this);
            }
            leave(track);
        }
    }
}
