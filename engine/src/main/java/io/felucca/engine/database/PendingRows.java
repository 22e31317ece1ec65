package io.felucca.engine.database;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.engine.stream.LiveStream;
import io.felucca.engine.stream.Verdict;
import io.felucca.value.Footprint;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The rows that a transaction holds for one stream. */
final class PendingRows {
    private final LiveStream stream;
    private final Batch rows;
    private List<Verdict.Diverted> diverted = List.of();
    private long bytes;

    PendingRows(LiveStream stream) {
        this.stream = stream;
        this.rows = new Batch(stream.definition().types(), 0);
    }

    /** How many of the {@code count} rows from {@code first} on were not diverted. */
    static long countAccepted(List<Verdict.Diverted> diverted, int first, int count) {
        return (long) count - (position(diverted, first + count) - position(diverted, first));
    }

    private static int position(List<Verdict.Diverted> diverted, int row) {
        int low = 0;
        int high = diverted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (diverted.get(middle).row() < row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    LiveStream stream() {
        return stream;
    }

    Batch rows() {
        return rows;
    }

    /** Returns the update count of each group of rows, which leaves out the diverted ones once they are known. */
    IntToLongFunction add(Batch more, int groupSize) {
        long size = bytesOf(more, 0);
        if (bytes + size > LiveStream.MAX_HELD_BYTES) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "the transaction's rows for stream " + stream.definition().name()
                            + " would fill more than a quarter of the heap. Commit more often.");
        }
        int first = rows.size();
        rows.addRows(more, 0, more.size());
        bytes += size;
        return group -> countAccepted(diverted, first + group * groupSize, groupSize);
    }

    void cutBackTo(int size) {
        bytes -= bytesOf(rows, size);
        rows.setSize(size);
    }

    void judged(Verdict verdict) {
        diverted = verdict.diverted();
    }

    private static long bytesOf(Batch batch, int from) {
        return (long) (batch.size() - from) * batch.width() * Long.BYTES + Footprint.objects(batch, from, batch.size());
    }
}
