package io.felucca.runtime.time;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.value.Footprint;
import java.util.List;

/**
 * Keeps a stream's watermark, and holds each row until the watermark reaches it. Not thread-safe.
 *
 * <pre>
 * delay 10:   in   50      42       65             55
 *             out  wm 40   wm 40    42 50, wm 55   55, wm 55
 * </pre>
 *
 * A batch gives the releases that its rows would give one by one, merged wherever that changes no query's steps.
 */
public final class Reorderer {
    /** Takes each release. */
    public interface Releases {
        /** {@code rows} have their {@link Batch#times()}, may be empty, and are never written to again. */
        void released(Batch rows, long watermark);
    }

    private static final int SLACK_ROWS = 64;

    private final List<Type> types;
    private final long delay;
    private final Releases releases;
    private final Batch nothing;
    private final TimeQueue queue = new TimeQueue();

    /** Rows in order of arrival. Released ones stay until they outnumber the rest. */
    private Batch store;

    private int[] order = {};
    private int heldRows;
    private long heldObjectBytes;
    private long watermark = Batch.NO_TIME;
    private long largestTime = Batch.NO_TIME;

    public Reorderer(List<Type> types, long delayMillis, Releases releases) {
        this.types = types;
        this.delay = delayMillis;
        this.releases = releases;
        this.nothing = new Batch(types, 0);
        this.store = new Batch(types, 0);
    }

    public long watermark() {
        return watermark;
    }

    public int heldRows() {
        return heldRows;
    }

    public long heldBytes() {
        return heldObjectBytes + (long) heldRows * (types.size() + 2) * Long.BYTES;
    }

    /**
     * Takes rows with their {@link Batch#times()}, none of which is late at its turn. With no delay, the batch itself
     * is released.
     */
    public void accept(Batch rows) {
        int size = rows.size();
        if (size == 0) {
            return;
        }
        long[] times = rows.times();
        if (delay == 0) {
            watermark = times[size - 1];
            largestTime = watermark;
            releases.released(rows, watermark);
            return;
        }
        int offset = store.size();
        store.addRows(rows, 0, size);
        System.arraycopy(times, 0, store.times(), offset, size);
        heldObjectBytes += Footprint.objects(rows, 0, size);
        int from = 0;
        long mark = watermark;
        long largest = largestTime;
        for (int row = 0; row < size; row++) {
            long time = times[row];
            if (time == mark && mark > watermark) {
                // What was due at this time has been a step of its own, so this row cannot join that release.
                hold(offset + from, offset + row);
                release(mark);
                from = row;
            }
            mark = Math.max(mark, time - delay);
            largest = Math.max(largest, time);
        }
        largestTime = largest;
        hold(offset + from, offset + size);
        release(mark);
        compactIfSparse();
    }

    /** Raises the watermark, if {@code time} is above it. */
    public void advance(long time) {
        if (time > watermark) {
            release(time);
            compactIfSparse();
        }
    }

    /** Releases every held row, by raising the watermark to the largest time seen. */
    public void releaseAll() {
        advance(largestTime);
    }

    /** The held rows with their times, in the order in which they will be released. Nobody writes to them again. */
    public Batch held() {
        compact(heldRows);
        Batch copy = new Batch(types, heldRows);
        copy.addRows(store, 0, heldRows);
        System.arraycopy(store.times(), 0, copy.times(), 0, heldRows);
        return copy;
    }

    private void hold(int from, int to) {
        queue.add(store.times(), from, to);
        heldRows += to - from;
        if (order.length < heldRows) {
            order = new int[store.capacity()];
        }
    }

    private void release(long mark) {
        watermark = mark;
        int count = queue.drain(store.times(), mark, order);
        Batch rows = count == 0 ? nothing : gather(count, count);
        heldRows -= count;
        heldObjectBytes -= Footprint.objects(rows, 0, count);
        releases.released(rows, mark);
    }

    private void compactIfSparse() {
        if (store.size() > 3L * heldRows + SLACK_ROWS) {
            compact(heldRows == 0 ? 0 : store.size());
        }
    }

    private void compact(int capacity) {
        store = gather(queue.takeAll(store.times(), order), capacity);
        queue.add(store.times(), 0, heldRows);
        if (order.length > 4L * capacity) {
            order = new int[capacity];
        }
    }

    private Batch gather(int count, int capacity) {
        Batch rows = new Batch(types, capacity);
        rows.addRows(store, order, count);
        long[] source = store.times();
        long[] target = rows.times();
        for (int i = 0; i < count; i++) {
            target[i] = source[order[i]];
        }
        return rows;
    }
}
