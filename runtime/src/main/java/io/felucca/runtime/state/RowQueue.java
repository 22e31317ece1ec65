package io.felucca.runtime.state;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in first-in first-out order, each with a time if the queue is timed. They are held in chunks of a fixed size, so
 * memory follows the number of rows and growing copies nothing. A window's queue may hold its full chunks in common with
 * others, through a {@link WindowStore}.
 */
public final class RowQueue {
    private static final int CHUNK_BITS = 10;
    private static final int CHUNK_ROWS = 1 << CHUNK_BITS;

    /** A shared chunk holds all its objects until its last row leaves, so one with large values is not shared. */
    private static final long MOST_SHARED_OBJECT_BYTES = 256 << 10;

    /** Rows, and the store's columns that they are made of, if they are shared. */
    private record Chunk(Batch rows, List<WindowStore.Shared> shared) {
        boolean isOwn() {
            return shared.isEmpty();
        }
    }

    private final List<Type> types;
    private final WindowStore.@Nullable Access store;
    private final boolean timed;
    private final int rowBytes;

    /** The chunks in use start at {@code firstChunk}. All but the last are full. */
    private final List<Chunk> chunks = new ArrayList<>();

    private final Chunk none;
    private @Nullable Batch spare;
    private boolean started;
    private int firstChunk;
    private int firstRow;
    private int size;
    private long objectBytes;

    public RowQueue(List<Type> types, boolean timed) {
        this(types, timed, null);
    }

    /** With a store, the queue is to be given each of the stream's rows from its query's start. */
    public RowQueue(List<Type> types, boolean timed, WindowStore.@Nullable Access store) {
        this.types = types;
        this.timed = timed;
        this.rowBytes =
                types.stream().mapToInt(type -> type.isPrimitive() ? 8 : 4).sum() + (timed ? 8 : 0);
        this.none = new Chunk(new Batch(List.of(), 0), List.of());
        this.store = store;
        if (store != null) {
            store.addWindow();
        }
    }

    public int size() {
        return size;
    }

    /** The time of the row that is {@code index} places from the front. */
    public long time(int index) {
        int at = firstRow + index;
        return chunks.get(firstChunk + (at >> CHUNK_BITS)).rows().times()[at & (CHUNK_ROWS - 1)];
    }

    /** How many rows have a time below {@code time}. Times must not decrease along the queue. */
    public int countBefore(long time) {
        // Few rows are usually due, so search outwards from the front.
        int low = 0;
        long reach = 1;
        while (reach <= size && time((int) reach - 1) < time) {
            low = (int) reach;
            reach *= 2;
        }
        int high = (int) Math.min(reach - 1, size);
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (time(middle) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Adds all of a batch's rows, each with its time less {@code lag}. */
    public void add(Batch rows, long lag) {
        for (int from = 0; from < rows.size(); ) {
            Batch chunk = lastChunkWithRoom();
            int start = chunk.size();
            int count = Math.min(rows.size() - from, CHUNK_ROWS - start);
            chunk.addRows(rows, from, count);
            if (timed) {
                long[] source = rows.times();
                long[] target = chunk.times();
                for (int i = 0; i < count; i++) {
                    target[start + i] = source[from + i] - lag;
                }
            }
            from += count;
        }
        size = Math.addExact(size, rows.size());
        objectBytes += Footprint.objects(rows, 0, rows.size());
    }

    private Batch lastChunkWithRoom() {
        int last = chunks.size() - 1;
        if (last >= firstChunk && chunks.get(last).rows().size() < CHUNK_ROWS) {
            return chunks.get(last).rows();
        }
        if (last > firstChunk && store != null && store.hasCompany()) {
            chunks.set(last, share(chunks.get(last), store));
        }
        // The first chunk grows with its rows, as many queues never hold more than a few.
        Batch next = spare != null ? spare : new Batch(types, started ? CHUNK_ROWS : 0);
        spare = null;
        if (!started && store != null) {
            firstRow = (int) (store.offset() % CHUNK_ROWS);
            next.reserve(CHUNK_ROWS);
            next.setSize(firstRow);
        }
        started = true;
        chunks.add(new Chunk(next, List.of()));
        return next;
    }

    private Chunk share(Chunk full, WindowStore.Access access) {
        Batch own = full.rows();
        if (Footprint.objects(own, 0, CHUNK_ROWS) > MOST_SHARED_OBJECT_BYTES) {
            return full;
        }
        List<WindowStore.Shared> shared = new ArrayList<>();
        Column[] columns = new Column[own.width()];
        for (int i = 0; i < columns.length; i++) {
            shared.add(access.share(own.column(i), CHUNK_ROWS));
            columns[i] = shared.get(i).column;
        }
        long[] times = {};
        if (timed) {
            shared.add(access.share(new Column(Type.TIMESTAMP, own.times()), CHUNK_ROWS));
            times = shared.get(columns.length).column.longs();
        }
        own.clear();
        spare = own;
        return new Chunk(new Batch(columns, CHUNK_ROWS, new byte[0], times, new long[0]), shared);
    }

    /** Adds {@code count} rows and their times to {@code target}, starting {@code index} places from the front. */
    public void copyTo(Batch target, int index, int count) {
        target.reserve(target.size() + count);
        for (int done = 0; done < count; ) {
            int at = firstRow + index + done;
            Batch chunk = chunks.get(firstChunk + (at >> CHUNK_BITS)).rows();
            int from = at & (CHUNK_ROWS - 1);
            int run = Math.min(count - done, CHUNK_ROWS - from);
            if (timed) {
                System.arraycopy(chunk.times(), from, target.times(), target.size(), run);
            }
            target.addRows(chunk, from, run);
            done += run;
        }
    }

    /** Removes rows from the front. */
    public void drop(int count) {
        size -= count;
        for (int left = count; left > 0; ) {
            Batch chunk = chunks.get(firstChunk).rows();
            boolean own = chunks.get(firstChunk).isOwn();
            int run = Math.min(left, CHUNK_ROWS - firstRow);
            objectBytes -= Footprint.objects(chunk, firstRow, firstRow + run);
            if (own) {
                chunk.releaseObjects(firstRow, firstRow + run);
            }
            firstRow += run;
            left -= run;
            if (firstRow == CHUNK_ROWS) {
                if (own) {
                    chunk.clear();
                    spare = chunk;
                }
                chunks.set(firstChunk++, none);
                firstRow = 0;
            }
        }
        if (firstChunk * 2 > chunks.size()) {
            chunks.subList(0, firstChunk).clear();
            firstChunk = 0;
        }
    }

    /** A copy of every row, with its time. */
    public Batch toBatch() {
        Batch all = new Batch(types, size);
        copyTo(all, 0, size);
        return all;
    }

    public long bytes() {
        return (long) size * rowBytes + objectBytes;
    }
}
