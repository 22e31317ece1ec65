package io.felucca.media.image;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holds large things that can be computed again, within a budget of bytes. The least recently used go first, and so
 * does anything whose {@link Slot} has been collected. Thread-safe.
 */
public final class Cache {
    /** Decoded pixels, and the files that were made of pixels. */
    public static final Cache PIXELS =
            new Cache(Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8));

    /** What is too large to stay with every frame of a window, such as its keypoints. */
    public static final Cache FEATURES =
            new Cache(Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32));

    private static final long ENTRY_BYTES = 200;

    /**
     * Only a few large things may fill the whole budget. Smaller ones get a quarter of it, since frames that wait here
     * longer are moved to the heap's old generation, which then grows by gigabytes between collections.
     */
    private static final int FEW = 64;

    private final long capacity;
    private final Set<Entry<?>> recent = new LinkedHashSet<>();
    private final ReferenceQueue<Object> abandoned = new ReferenceQueue<>();
    private long bytes;

    Cache(long capacity) {
        this.capacity = capacity;
    }

    /** An empty place for one thing, to be kept by whatever the thing belongs to. */
    public <T> Slot<T> slot(ToLongFunction<T> weigher) {
        return new Slot<>(weigher);
    }

    public long capacity() {
        return capacity;
    }

    /** How much is held now. */
    public synchronized long bytes() {
        return bytes;
    }

    /** A place in the cache. */
    public final class Slot<T> {
        private final ToLongFunction<T> weigher;
        private final Entry<T> entry = new Entry<>(this, abandoned);

        private Slot(ToLongFunction<T> weigher) {
            this.weigher = weigher;
        }

        /** The thing, computed if it is not held. Threads that ask at once wait for one computation. */
        public synchronized T get(Supplier<T> computation) {
            T content = find(entry);
            if (content == null) {
                content = computation.get();
                store(entry, content, ENTRY_BYTES + weigher.applyAsLong(content));
            }
            return content;
        }
    }

    private static final class Entry<T> extends WeakReference<Object> {
        private @Nullable T content;
        private long bytes;

        Entry(Object slot, ReferenceQueue<Object> queue) {
            super(slot, queue);
        }
    }

    private synchronized <T> @Nullable T find(Entry<T> entry) {
        if (recent.remove(entry)) {
            recent.add(entry);
        }
        return entry.content;
    }

    private synchronized <T> void store(Entry<T> entry, T content, long size) {
        for (Reference<?> gone = abandoned.poll(); gone != null; gone = abandoned.poll()) {
            if (gone instanceof Entry<?> orphan && recent.remove(orphan)) {
                empty(orphan);
            }
        }
        if (size > capacity) {
            return;
        }
        for (Iterator<Entry<?>> oldest = recent.iterator(); bytes + size > budget(); oldest.remove()) {
            empty(oldest.next());
        }
        entry.content = content;
        entry.bytes = size;
        recent.add(entry);
        bytes += size;
    }

    private long budget() {
        return recent.size() < FEW ? capacity : capacity / 4;
    }

    private void empty(Entry<?> entry) {
        bytes -= entry.bytes;
        entry.content = null;
    }
}
