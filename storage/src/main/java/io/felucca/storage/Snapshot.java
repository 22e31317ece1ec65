package io.felucca.storage;

import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Cancellation;
import java.util.List;
import java.util.Map;

/**
 * The stored tables as one statement sees them: what had been committed when it began, and what its own transaction
 * had written by then. It holds no lock or connection, and may outlive the transaction.
 */
public final class Snapshot {
    private final History.Entry place;
    private final Map<Table, PendingWrites.View> pending;

    Snapshot(History.Entry place, Map<Table, PendingWrites.View> pending) {
        this.place = place;
        this.pending = pending;
    }

    /**
     * Reads the rows that satisfy all the restrictions, oldest first.
     *
     * @param columns what each batch holds. The number after the table's last column stands for the row id.
     */
    public Batches scan(Table table, List<Integer> columns, List<Restriction> restrictions, Cancellation cancellation) {
        return new TableScan(table, laterChanges(table), pending.get(table), columns, restrictions, cancellation);
    }

    LaterChanges laterChanges(Table table) {
        return new LaterChanges(table, place);
    }
}
