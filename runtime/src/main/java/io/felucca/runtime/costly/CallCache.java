package io.felucca.runtime.costly;

import io.felucca.runtime.code.CostlyCalls;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What costly calls lately gave, for as long as any query that makes such calls is running. The least recently used go
 * first. Small results have a budget of their own, so that a few pictures do not push out thousands of scores.
 * Thread-safe.
 */
public final class CallCache {
    private static final long ENTRY_BYTES = 300;
    private static final long SMALL_BYTES = 2048;

    private final Map<CallKey, Entry> entries = new HashMap<>();
    private final Shelf small;
    private final Shelf large;
    private int users;

    /** A cache with a share of the heap, up to 80 MB. */
    public CallCache() {
        this(Math.min(80 << 20, Runtime.getRuntime().maxMemory() / 16));
    }

    CallCache(long bytes) {
        small = new Shelf(bytes / 5);
        large = new Shelf(bytes - bytes / 5);
    }

    /**
     * The calls of one run.
     *
     * @param settings equal for two runs if no function can tell their settings apart
     * @param check throws if the run is to stop
     */
    public CostlyCalls callsOf(Object settings, Runnable check) {
        return new SharedCalls(this, settings, check);
    }

    /** One call. Whoever holds its lock while it has no outcome is making it. */
    static final class Entry {
        private final CallKey key;
        private long bytes;

        volatile @Nullable Outcome outcome;

        private Entry(CallKey key) {
            this.key = key;
        }
    }

    private final class Shelf {
        private final long capacity;
        private final Set<Entry> recent = new LinkedHashSet<>();
        private long bytes;

        Shelf(long capacity) {
            this.capacity = capacity;
        }

        void touch(Entry entry) {
            if (recent.remove(entry)) {
                recent.add(entry);
            }
        }

        void add(Entry entry) {
            recent.add(entry);
            bytes += entry.bytes;
            for (Iterator<Entry> oldest = recent.iterator(); bytes > capacity; oldest.remove()) {
                Entry evicted = oldest.next();
                bytes -= evicted.bytes;
                entries.remove(evicted.key, evicted);
            }
        }

        void clear() {
            recent.clear();
            bytes = 0;
        }
    }

    /** The most that one result may hold and still be kept. */
    long mostResultBytes() {
        return large.capacity / 4;
    }

    synchronized long bytes() {
        return small.bytes + large.bytes;
    }

    synchronized void addUser() {
        users++;
    }

    synchronized void removeUser() {
        if (--users == 0) {
            entries.clear();
            small.clear();
            large.clear();
        }
    }

    synchronized Entry entry(CallKey key) {
        Entry entry = entries.computeIfAbsent(key, Entry::new);
        shelf(entry).touch(entry);
        return entry;
    }

    /** Keeps an entry whose call has been made; or, with no outcome or too large a one, lets it go. */
    synchronized void settle(Entry entry) {
        Outcome outcome = entry.outcome;
        if (outcome == null || users == 0 || outcome.bytes() > mostResultBytes()) {
            entries.remove(entry.key, entry);
        } else if (entry.equals(entries.get(entry.key))) {
            entry.bytes = ENTRY_BYTES + entry.key.bytes() + outcome.bytes();
            shelf(entry).add(entry);
        }
    }

    private Shelf shelf(Entry entry) {
        return entry.bytes <= SMALL_BYTES ? small : large;
    }
}
