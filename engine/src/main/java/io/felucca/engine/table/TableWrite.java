package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.session.Prepared;
import io.felucca.sql.finite.RelationReader;
import io.felucca.storage.Snapshot;
import io.felucca.storage.Transaction;
import java.util.List;
import java.util.function.Function;

/** A planned UPDATE, DELETE, MERGE or TRUNCATE. */
public interface TableWrite {
    List<Prepared.Parameter> parameters();

    /**
     * Runs the statement once for each row of {@code arguments}, all as one unit, and returns the update counts.
     *
     * @param readers gives the reader for a finite query that sees a snapshot
     */
    long[] run(
            Transaction transaction,
            Batch arguments,
            Tables.Context context,
            Function<Snapshot, RelationReader> readers);
}
