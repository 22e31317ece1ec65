package io.felucca.runtime.state;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.value.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in first-in first-out order, each with a time if the queue is timed. They are held in chunks of a fixed size, so
 * memory follows the number of rows and growing copies nothing.
 */
public final class RowQueue {
    private static final int CHUNK_BITS = 10;
    private static final int CHUNK_ROWS = 1 << CHUNK_BITS;

    private final List<Type> types;
    private final boolean timed;
    private final int rowBytes;

    /** The chunks in use start at {@code firstChunk}. All but the last are full. */
    private final List<Batch> chunks = new ArrayList<>();

    private final Batch none;
    private @Nullable Batch spare;
    private int firstChunk;
    private int firstRow;
    private int size;
    private long objectBytes;

    public RowQueue(List<Type> types, boolean timed) {
        this.types = types;
        this.timed = timed;
        this.rowBytes =
                types.stream().mapToInt(type -> type.isPrimitive() ? 8 : 4).sum() + (timed ? 8 : 0);
        this.none = new Batch(types, 0);
    }

    public int size() {
        return size;
    }

    /** The time of the row that is {@code index} places from the front. */
    public long time(int index) {
        int at = firstRow + index;
        return chunks.get(firstChunk + (at >> CHUNK_BITS)).times()[at & (CHUNK_ROWS - 1)];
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
        if (chunks.size() == firstChunk || chunks.get(chunks.size() - 1).size() == CHUNK_ROWS) {
            chunks.add(spare != null ? spare : new Batch(types, CHUNK_ROWS));
            spare = null;
        }
        return chunks.get(chunks.size() - 1);
    }

    /** Adds {@code count} rows and their times to {@code target}, starting {@code index} places from the front. */
    public void copyTo(Batch target, int index, int count) {
        target.reserve(target.size() + count);
        for (int done = 0; done < count; ) {
            int at = firstRow + index + done;
            Batch chunk = chunks.get(firstChunk + (at >> CHUNK_BITS));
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
            Batch chunk = chunks.get(firstChunk);
            int run = Math.min(left, CHUNK_ROWS - firstRow);
            objectBytes -= Footprint.objects(chunk, firstRow, firstRow + run);
            chunk.releaseObjects(firstRow, firstRow + run);
            firstRow += run;
            left -= run;
            if (firstRow == CHUNK_ROWS) {
                chunk.clear();
                spare = chunk;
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
