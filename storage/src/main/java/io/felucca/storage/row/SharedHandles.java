package io.felucca.storage.row;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Gives equal media values one {@link Encoded} handle, so that what was derived from a value is not derived again when
 * it is next read. A handle is found while anything holds it, and the most recently used are held here. Thread-safe.
 */
public final class SharedHandles {
    /** An allowance for what is derived from each value. */
    private static final long DERIVED_BYTES = 8 << 10;

    private final long capacity = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);
    private final Map<Encoded, WeakReference<Encoded>> alive = new WeakHashMap<>();
    private final Set<Encoded> recent = new LinkedHashSet<>();
    private long recentBytes;

    public Encoded share(Bytes bytes) {
        return share(new Encoded(bytes));
    }

    public synchronized Encoded share(Encoded value) {
        WeakReference<Encoded> reference = alive.get(value);
        Encoded shared = reference == null ? null : reference.get();
        if (shared == null) {
            shared = value;
            alive.put(value, new WeakReference<>(value));
        }
        if (!recent.remove(shared)) {
            recentBytes += weight(shared);
        }
        recent.add(shared);
        for (Iterator<Encoded> oldest = recent.iterator(); recentBytes > capacity; oldest.remove()) {
            recentBytes -= weight(oldest.next());
        }
        return shared;
    }

    public synchronized void clear() {
        alive.clear();
        recent.clear();
        recentBytes = 0;
    }

    private static long weight(Encoded value) {
        return value.bytes().length() + DERIVED_BYTES;
    }
}
