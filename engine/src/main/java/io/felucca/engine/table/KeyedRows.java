package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.storage.Snapshot;
import io.felucca.storage.Table;
import io.felucca.storage.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table's whole rows, with their ids. */
record KeyedRows(Table table) {
    /** The row whose primary key has these cells. */
    @Nullable
    Row find(List<@Nullable Object> key, Snapshot snapshot, Cancellation cancellation) {
        Relation relation = table.relation();
        List<Restriction> restrictions = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
            int column = relation.primaryKey().get(i);
            Object value = Row.toValue(key.get(i), relation.fields().get(column).type());
            restrictions.add(new Restriction(column, Restriction.Comparison.EQUAL, Objects.requireNonNull(value)));
        }
        List<Row> found = read(restrictions, snapshot, cancellation);
        return found.isEmpty() ? null : found.get(0);
    }

    List<Row> all(Snapshot snapshot, Cancellation cancellation) {
        return read(List.of(), snapshot, cancellation);
    }

    private List<Row> read(List<Restriction> restrictions, Snapshot snapshot, Cancellation cancellation) {
        int width = table.relation().fields().size();
        List<Integer> columnsAndId = IntStream.rangeClosed(0, width).boxed().toList();
        List<Row> found = new ArrayList<>();
        try (Batches scan = snapshot.scan(table, columnsAndId, restrictions, cancellation)) {
            for (Batch rows = scan.next(); rows != null; rows = scan.next()) {
                for (int i = 0; i < rows.size(); i++) {
                    found.add(Row.of(rows.column(width).getLong(i), rows, i, width));
                }
            }
        }
        return found;
    }
}
