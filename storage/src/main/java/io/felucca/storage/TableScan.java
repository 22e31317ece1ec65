package io.felucca.storage;

import io.felucca.api.Batch;
import io.felucca.api.Type;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Cancellation;
import io.felucca.storage.row.Row;
import io.felucca.storage.store.StoredRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table as a snapshot sees it. The store is read in chunks of rising row ids, with nothing held in between, so
 * an open result delays nobody. Rows that the store no longer has as the snapshot saw them, and the transaction's own
 * rows, are merged in from memory.
 */
final class TableScan implements Batches {
    /** Few, since nothing is known yet about the size of a row. */
    private static final int FIRST_CHUNK_ROWS = 8;

    private static final int MAX_ROWS = 4096;

    private final Table table;
    private final LaterChanges later;
    private final PendingWrites.@Nullable View own;
    private final List<Integer> columns;
    private final List<Integer> columnsToRead;
    private final List<Restriction> restrictions;
    private final List<Type> types;
    private final Cancellation cancellation;
    private final NavigableMap<Long, Row> fromMemory = new TreeMap<>();
    private final Deque<Row> ready = new ArrayDeque<>();
    private final Predicate<Row> filter;
    private long @Nullable [] candidates;
    private boolean started;
    private int chunkRows = FIRST_CHUNK_ROWS;

    /** Every row up to this id has been made ready. */
    private long position;

    TableScan(
            Table table,
            LaterChanges later,
            PendingWrites.@Nullable View own,
            List<Integer> columns,
            List<Restriction> restrictions,
            Cancellation cancellation) {
        this.table = table;
        this.later = later;
        this.own = own;
        this.columns = columns;
        this.restrictions = restrictions;
        this.cancellation = cancellation;
        List<Type> tableTypes = table.types();
        this.types = new ArrayList<>();
        Set<Integer> needed = new TreeSet<>(columns);
        columns.forEach(column -> types.add(column < tableTypes.size() ? tableTypes.get(column) : Type.BIGINT));
        Predicate<Row> all = row -> true;
        for (Restriction restriction : restrictions) {
            needed.add(restriction.column());
            Type type = tableTypes.get(restriction.column());
            all = all.and(row -> restriction.admits(Row.toValue(row.get(restriction.column()), type)));
        }
        needed.remove(tableTypes.size());
        this.columnsToRead = List.copyOf(needed);
        this.filter = all;
    }

    @Override
    public @Nullable Batch next() {
        while (ready.isEmpty() && position < Long.MAX_VALUE) {
            cancellation.check();
            merge(table.latch.shared(cancellation, this::readChunk));
        }
        return ready.isEmpty() ? null : takeBatch();
    }

    private StoredRows.Chunk readChunk() {
        StoredRows stored = table.stored();
        if (!started) {
            started = true;
            if (own != null) {
                own.rows(restrictions, table.types()).forEach(this::offer);
            }
            // Fetching by id costs several times as much a row as reading them in order.
            candidates = stored.search(restrictions, (int) Math.min(1 << 22, 64 + table.lastId() / 8));
        }
        StoredRows.Chunk chunk = candidates == null
                ? stored.after(position, chunkRows, columnsToRead)
                : stored.among(candidates, position, chunkRows, columnsToRead);
        chunkRows = Math.max(1, Math.min(MAX_ROWS, 2 * chunk.rows().size()));
        later.catchUp(row -> {
            if (row.id() > position && !isOwn(row)) {
                offer(row);
            }
        });
        return chunk;
    }

    private boolean isOwn(Row row) {
        return own != null && own.touches(row.id());
    }

    private void offer(Row row) {
        if (filter.test(row)) {
            fromMemory.put(row.id(), row);
        }
    }

    private void merge(StoredRows.Chunk chunk) {
        for (Row row : chunk.rows()) {
            if (!later.affect(row.id()) && !isOwn(row) && filter.test(row)) {
                readyFromMemory(row.id());
                ready.add(row);
            }
        }
        position = chunk.through();
        readyFromMemory(position);
    }

    private void readyFromMemory(long through) {
        while (!fromMemory.isEmpty() && fromMemory.firstKey() <= through) {
            ready.add(fromMemory.pollFirstEntry().getValue());
        }
    }

    private Batch takeBatch() {
        int count = Math.min(MAX_ROWS, ready.size());
        int width = table.types().size();
        Batch batch = new Batch(types, count);
        for (int i = 0; i < count; i++) {
            Row row = ready.removeFirst();
            for (int k = 0; k < columns.size(); k++) {
                if (columns.get(k) == width) {
                    batch.column(k).setLong(i, row.id());
                } else {
                    row.copyTo(columns.get(k), batch.column(k), i);
                }
            }
        }
        batch.setSize(count);
        return batch;
    }

    @Override
    public void close() {
        position = Long.MAX_VALUE;
        ready.clear();
        fromMemory.clear();
    }
}
