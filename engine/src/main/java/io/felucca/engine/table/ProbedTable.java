package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.runtime.code.StoredTable;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Relation;
import io.felucca.sql.finite.RelationReader;
import io.felucca.value.Conversions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads a table's committed rows by key, for one continuous query.
 *
 * @param readers each sees the table as it is when it is made
 */
record ProbedTable(Relation table, Supplier<RelationReader> readers, LongSupplier versions, long cacheBytes)
        implements StoredTable {
    @Override
    public long version() {
        return versions.getAsLong();
    }

    @Override
    public void fetch(List<Integer> keyColumns, List<Object> key, List<Integer> columns, Batch out) {
        List<Restriction> restrictions = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
            int column = keyColumns.get(i);
            try {
                Object value =
                        Conversions.exact(key.get(i), table.fields().get(column).type());
                restrictions.add(new Restriction(column, Restriction.Comparison.EQUAL, value));
            } catch (FeluccaException e) {
                // No row has a value that its column cannot hold.
                return;
            }
        }
        List<Integer> read = Stream.concat(columns.stream(), keyColumns.stream())
                .distinct()
                .sorted()
                .toList();
        try (Batches batches = readers.get().scan(table, read, restrictions)) {
            for (Batch rows = batches.next(); rows != null; rows = batches.next()) {
                addMatches(rows, read, restrictions, columns, out);
            }
        }
    }

    /** An outside database may give more than was asked for, as when it ignores case. */
    private static void addMatches(
            Batch rows, List<Integer> read, List<Restriction> restrictions, List<Integer> columns, Batch out) {
        int[] matches = IntStream.range(0, rows.size())
                .filter(row -> restrictions.stream()
                        .allMatch(each -> each.admits(
                                rows.column(read.indexOf(each.column())).get(row))))
                .toArray();
        Column[] wanted = columns.stream().map(read::indexOf).map(rows::column).toArray(Column[]::new);
        out.addRows(new Batch(wanted, rows.size()), matches, matches.length);
    }
}
