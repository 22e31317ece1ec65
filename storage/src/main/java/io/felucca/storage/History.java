package io.felucca.storage;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.storage.row.Row;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commits in their order, each with the rows that it replaced. A {@link Snapshot} holds the entry that was newest
 * when it was taken, and sees the tables as they were by undoing the later ones. Entries point only forwards, so those
 * that no snapshot can reach are garbage.
 */
final class History {
    private static final long MARK_BYTES = 1 << 20;

    /**
     * What one commit did to one table.
     *
     * @param replaced the old forms of the rows that it updated or deleted
     * @param firstNewId the rows that it inserted have this id and above
     */
    record Revision(Table table, List<Row> replaced, long firstNewId) {}

    /** One commit. */
    static final class Entry {
        final List<Revision> revisions;
        private volatile @Nullable Entry next;
        private volatile boolean cut;

        private Entry(List<Revision> revisions) {
            this.revisions = revisions;
        }

        /** The commit after this one, or null if there has been none. */
        @Nullable
        Entry next() {
            Entry following = next;
            if (following == null && cut) {
                throw new FeluccaException(
                        SqlState.OVER_LIMIT,
                        "the tables have changed too much since this statement began to show them as they were then."
                                + " Run it again, and read its result sooner.");
            }
            return following;
        }
    }

    private record Mark(WeakReference<Entry> entry, long bytesSoFar) {}

    private final long maxBytes;
    private final Deque<Mark> marks = new ArrayDeque<>();
    private long bytesSoFar;
    private long commits;
    private volatile Entry newest = new Entry(List.of());

    /** @param maxBytes about the most that a result which nobody reads or closes may hold */
    History(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    Entry newest() {
        return newest;
    }

    synchronized long commits() {
        return commits;
    }

    synchronized void append(List<Revision> revisions) {
        commits++;
        while (!marks.isEmpty() && bytesSoFar - marks.getFirst().bytesSoFar() > maxBytes) {
            Entry old = marks.removeFirst().entry().get();
            if (old != null) {
                old.cut = true;
                old.next = null;
            }
        }
        // The newest entry is only a place in the order, so that it does not keep a large commit's rows alive.
        Entry commit = new Entry(revisions);
        Entry place = new Entry(List.of());
        commit.next = place;
        newest.next = commit;
        newest = place;
        for (Revision revision : revisions) {
            bytesSoFar +=
                    150 + revision.replaced().stream().mapToLong(Row::bytes).sum();
        }
        if (marks.isEmpty() || bytesSoFar - marks.getLast().bytesSoFar() > Math.min(MARK_BYTES, maxBytes)) {
            marks.add(new Mark(new WeakReference<>(place), bytesSoFar));
        }
    }
}
