package io.felucca.runtime.result;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.value.Footprint;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Batches of changes, first in first out: the oldest in memory, then files, then the newest on their way to a file.
 * Not thread-safe.
 */
final class ChangeQueue {
    private static final long MEMORY_BYTES = 8 << 20;
    private static final long WRITE_BYTES = 64 << 10;
    private static final long FILE_BYTES = 64 << 20;
    private static final int SMALL_ROWS = 128;
    private static final int MERGED_ROWS = 2048;

    /** What all queues hold in memory. Past its limit they spill at once, so that many queries cannot fill the heap. */
    private static final AtomicLong ALL_IN_MEMORY = new AtomicLong();

    private static final long ALL_MEMORY_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final ArrayDeque<Entry> head = new ArrayDeque<>();
    private final ArrayDeque<SpillFile> files = new ArrayDeque<>();
    private final ArrayDeque<Entry> tail = new ArrayDeque<>();
    private long headBytes;
    private long tailBytes;
    private long bytes;
    private long rows;
    private long spilledBytes;

    private static final class Entry {
        final Batch changes;
        final boolean own;
        long bytes;

        Entry(Batch changes, boolean own) {
            this.changes = changes;
            this.own = own;
        }
    }

    long bytes() {
        return bytes;
    }

    long rows() {
        return rows;
    }

    /** How much has ever gone to disk. */
    long spilledBytes() {
        return spilledBytes;
    }

    /** If this throws, the changes are queued all the same, and nothing more may be added. */
    void add(Batch changes) throws IOException {
        long size = bytesOf(changes);
        boolean fits = bytes == 0 || (bytes < MEMORY_BYTES && ALL_IN_MEMORY.get() < ALL_MEMORY_BYTES);
        bytes += size;
        rows += changes.size();
        if (fits && files.isEmpty() && tail.isEmpty()) {
            append(changes, size, head);
            headBytes += size;
            ALL_IN_MEMORY.addAndGet(size);
            return;
        }
        append(changes, size, tail);
        tailBytes += size;
        if (tailBytes >= WRITE_BYTES) {
            spillTail();
        }
    }

    @Nullable
    Batch poll() throws IOException {
        Batch changes;
        long size;
        if (!head.isEmpty()) {
            Entry entry = head.remove();
            changes = entry.changes;
            size = entry.bytes;
            headBytes -= size;
            ALL_IN_MEMORY.addAndGet(-size);
        } else if (hasUnreadFile()) {
            changes = files.element().read();
            size = bytesOf(changes);
            hasUnreadFile();
        } else if (!tail.isEmpty()) {
            Entry entry = tail.remove();
            changes = entry.changes;
            size = entry.bytes;
            tailBytes -= size;
        } else {
            return null;
        }
        bytes -= size;
        rows -= changes.size();
        return changes;
    }

    /** Drops everything. */
    void clear() throws IOException {
        ALL_IN_MEMORY.addAndGet(-headBytes);
        head.clear();
        tail.clear();
        headBytes = 0;
        tailBytes = 0;
        bytes = 0;
        rows = 0;
        while (!files.isEmpty()) {
            files.remove().close();
        }
    }

    /** Closes the files that have been read, and says whether any is left. */
    private boolean hasUnreadFile() throws IOException {
        while (!files.isEmpty() && files.element().isDrained()) {
            files.remove().close();
        }
        return !files.isEmpty();
    }

    private void spillTail() throws IOException {
        while (!tail.isEmpty()) {
            if (files.isEmpty() || files.getLast().length() >= FILE_BYTES) {
                files.add(new SpillFile());
            }
            files.getLast().write(withoutSteps(tail.element().changes));
            long size = tail.remove().bytes;
            tailBytes -= size;
            spilledBytes += size;
        }
    }

    /** Batches that are small, or mostly unused room, are copied together unless the reader can have them at once. */
    private static void append(Batch changes, long size, ArrayDeque<Entry> queue) {
        int count = changes.size();
        Entry last = queue.peekLast();
        if (last == null || (count >= SMALL_ROWS && count >= changes.capacity() / 4)) {
            last = new Entry(changes, false);
            queue.add(last);
        } else {
            if (!last.own || last.changes.size() >= MERGED_ROWS) {
                last = new Entry(new Batch(changes.types(), count), true);
                queue.add(last);
            }
            int at = last.changes.size();
            last.changes.addTimedRows(changes, 0, count);
            System.arraycopy(changes.ops(), 0, last.changes.ops(), at, count);
        }
        last.bytes += size;
    }

    private static Batch withoutSteps(Batch changes) {
        Column[] columns = new Column[changes.width()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = changes.column(i);
        }
        return new Batch(columns, changes.size(), changes.ops(), changes.times(), new long[0]);
    }

    /** The same for a batch as for its copy read from a file. */
    private static long bytesOf(Batch changes) {
        long perRow = (changes.width() + 1L) * Long.BYTES + 1;
        return perRow * changes.size() + Footprint.objects(changes, 0, changes.size());
    }
}
