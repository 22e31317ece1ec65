package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.runtime.scan.Batches;
import io.felucca.session.Prepared;
import io.felucca.sql.finite.RelationReader;
import io.felucca.storage.Snapshot;
import io.felucca.storage.Table;
import io.felucca.storage.Transaction;
import io.felucca.storage.row.Row;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** TRUNCATE: a DELETE of every row, which belongs to the transaction, is seen by queries, and counts no rows. */
record Truncation(Table table) implements TableWrite {
    @Override
    public List<Prepared.Parameter> parameters() {
        return List.of();
    }

    @Override
    public long[] run(
            Transaction transaction,
            Batch arguments,
            Tables.Context context,
            Function<Snapshot, RelationReader> readers) {
        int width = table.relation().fields().size();
        List<Integer> columnsAndId = IntStream.rangeClosed(0, width).boxed().toList();
        transaction.write(table, context.cancellation(), (snapshot, edits) -> {
            try (Batches scan = snapshot.scan(table, columnsAndId, List.of(), context.cancellation())) {
                for (Batch rows = scan.next(); rows != null; rows = scan.next()) {
                    for (int i = 0; i < rows.size(); i++) {
                        edits.delete(Row.of(rows.column(width).getLong(i), rows, i, width));
                    }
                }
            }
        });
        return new long[arguments.size()];
    }
}
