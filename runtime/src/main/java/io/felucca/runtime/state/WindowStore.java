package io.felucca.runtime.state;

import io.felucca.api.Column;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one copy of the rows that the windows on a stream have in common. Safe for many threads.
 *
 * <p>Each window's {@link RowQueue} cuts its chunks at the same offsets of the stream, wherever it started. When a chunk
 * is full, the queue trades each column of it for the store's equal one. Nobody writes to that again, so it is read
 * with no lock, and it goes when the last window lets go of it. Columns are matched by their values, so no window can
 * come to see another's rows.
 *
 * <pre>
 * stream     |0 1 2 3|4 5 6 7|8 9 . .|
 * large           2 3|4 5 6 7|8 9
 * small                  6 7 |8 9        holding the same 4 5 6 7
 * </pre>
 */
public final class WindowStore {
    /** Written only while holding this. */
    private volatile int windows;

    /** Guarded by this. */
    private final Map<Shared, WeakReference<Shared>> columns = new WeakHashMap<>();

    /** How many running windows use the store. */
    public int windows() {
        return windows;
    }

    private synchronized void count(int more) {
        windows = windows + more;
    }

    /** The use of the store by one query's windows. */
    public final class Access {
        private int ownWindows;
        private long offset;
        private boolean open;

        /** Starts the use, once the windows have been created. The query's first row will have this offset. */
        public synchronized void open(long firstOffset) {
            offset = firstOffset;
            open = true;
            count(ownWindows);
        }

        public synchronized void close() {
            count(open ? -ownWindows : 0);
            open = false;
        }

        synchronized void addWindow() {
            ownWindows++;
        }

        synchronized long offset() {
            return offset;
        }

        /** A window on its own does better to keep its chunks, and use them again. */
        boolean hasCompany() {
            return windows() > 1;
        }

        /** The store's column with the first {@code rows} values of this one, which stays the caller's. */
        Shared share(Column column, int rows) {
            Shared sought = new Shared(column, rows, hash(column, rows));
            synchronized (WindowStore.this) {
                WeakReference<Shared> known = columns.get(sought);
                Shared shared = known == null ? null : known.get();
                if (shared == null) {
                    shared = new Shared(column.copyOf(rows), rows, sought.hash);
                    columns.put(shared, new WeakReference<>(shared));
                }
                return shared;
            }
        }
    }

    private static int hash(Column column, int rows) {
        long hash = 0;
        for (int row = 0; row < rows; row += 4) {
            hash = RowHash.mix(hash, column.isPrimitive() ? column.getLong(row) : Objects.hashCode(column.get(row)));
        }
        return RowHash.finish(hash);
    }

    /** A column that is in the store for as long as this is held. */
    static final class Shared {
        final Column column;
        private final int rows;
        private final int hash;

        private Shared(Column column, int rows, int hash) {
            this.column = column;
            this.rows = rows;
            this.hash = hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Shared that
                    && rows == that.rows
                    && column.type().equals(that.column.type())
                    && hasValuesOf(that.column);
        }

        private boolean hasValuesOf(Column other) {
            if (column.isPrimitive() && column.nulls() == null && other.nulls() == null) {
                return Arrays.equals(column.longs(), 0, rows, other.longs(), 0, rows);
            }
            for (int row = 0; row < rows; row++) {
                if (!column.sameValue(row, other, row)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
