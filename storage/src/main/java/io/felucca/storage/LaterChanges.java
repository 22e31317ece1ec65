package io.felucca.storage;

import io.felucca.storage.row.Row;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Follows what has been committed to one table since a snapshot was taken. */
final class LaterChanges {
    private final Table table;
    private final Set<Long> replacedIds = new HashSet<>();
    private long firstNewId = Long.MAX_VALUE;
    private History.Entry seen;

    LaterChanges(Table table, History.Entry start) {
        this.table = table;
        this.seen = start;
    }

    /** Takes in new commits, and reports each row of the snapshot that they replaced, as the snapshot has it. */
    void catchUp(Consumer<Row> replaced) {
        for (History.Entry entry = seen.next(); entry != null; entry = entry.next()) {
            seen = entry;
            for (History.Revision revision : entry.revisions) {
                if (revision.table() == table) {
                    firstNewId = Math.min(firstNewId, revision.firstNewId());
                    for (Row row : revision.replaced()) {
                        if (row.id() < firstNewId && replacedIds.add(row.id())) {
                            replaced.accept(row);
                        }
                    }
                }
            }
        }
    }

    /** Whether the commits taken in so far inserted, updated or deleted a stored row. */
    boolean affect(long id) {
        return id >= firstNewId || (!replacedIds.isEmpty() && replacedIds.contains(id));
    }
}
