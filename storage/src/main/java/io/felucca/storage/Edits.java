package io.felucca.storage;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.storage.row.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that one statement wants to make to one table. Rows hold every column, in the column's own type. */
public final class Edits {
    /** What a pending row costs beyond itself: its entries in the log, its locks and its keys. */
    private static final long OVERHEAD_BYTES = 250;

    /** An insert has nothing before, and a delete nothing after. */
    record Edit(@Nullable Row before, @Nullable Row after) {}

    final Table table;
    final List<Edit> list = new ArrayList<>();
    private final long maxBytes;
    private long bytes;

    Edits(Table table, long maxBytes) {
        this.table = table;
        this.maxBytes = maxBytes;
    }

    public void insert(Row row) {
        add(null, row);
    }

    /** Replaces a row that a scan gave, with its id. A statement changes each row at most once. */
    public void update(Row before, Row after) {
        add(before, after);
    }

    /** Deletes a row that a scan gave, with its id. */
    public void delete(Row before) {
        add(before, null);
    }

    public int size() {
        return list.size();
    }

    long bytes() {
        return bytes;
    }

    private void add(@Nullable Row before, @Nullable Row after) {
        if (after != null) {
            table.requireNotNull(after);
        }
        bytes += OVERHEAD_BYTES + (before == null ? 0 : before.bytes()) + (after == null ? 0 : after.bytes());
        if (bytes > maxBytes) {
            throw new FeluccaException(
                    SqlState.OVER_LIMIT,
                    "this transaction's changes to table " + table.name() + " do not fit in its half of the heap,"
                            + " where they wait for the commit. Commit in smaller parts, or raise -Xmx.");
        }
        list.add(new Edit(before, after));
    }
}
