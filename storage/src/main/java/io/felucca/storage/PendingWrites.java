package io.felucca.storage;

import io.felucca.api.Type;
import io.felucca.runtime.scan.Restriction;
import io.felucca.storage.row.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What an open transaction has written to one table, as a log. A failed statement cuts the log back, and a snapshot
 * remembers its length. Safe for many threads, since a result may be read while its connection goes on writing.
 */
final class PendingWrites {
    /** Inserted rows have ids from here up until their commit, which gives them the table's next ones. */
    static final long FIRST_PENDING_ID = 1L << 62;

    /**
     * One write to a row.
     *
     * @param stored the row as it was committed; null if this transaction inserted it
     * @param row the row after the write; null if it is deleted
     */
    record Write(
            long id,
            @Nullable Row stored,
            @Nullable Row row,
            int place,
            @Nullable Write previous) {}

    /** The ids of the rows that have ever had each key of some columns. Whoever reads it tests the rows. */
    private static final class KeyIndex {
        final Map<Object, Set<Long>> ids = new HashMap<>();
        int writesSeen;
    }

    private final List<Write> log = new ArrayList<>();
    private final Map<Long, Write> latest = new LinkedHashMap<>();
    private final Map<List<Integer>, KeyIndex> indexes = new HashMap<>();

    synchronized int size() {
        return log.size();
    }

    /** Replaces a row, inserts one if there is none before, or deletes one if there is none after. */
    synchronized void add(@Nullable Row before, @Nullable Row after) {
        long id = before == null ? FIRST_PENDING_ID + log.size() : before.id();
        Write previous = before == null ? null : latest.get(id);
        Row stored = previous == null ? before : previous.stored();
        Write write = new Write(id, stored, after == null ? null : after.withId(id), log.size(), previous);
        log.add(write);
        latest.put(id, write);
    }

    synchronized void cutBackTo(int size) {
        while (log.size() > size) {
            Write write = log.remove(log.size() - 1);
            if (write.previous() == null) {
                latest.remove(write.id());
            } else {
                latest.put(write.id(), write.previous());
            }
        }
        indexes.values().forEach(index -> index.writesSeen = Math.min(index.writesSeen, size));
    }

    /** The last write to each row, in the order of the first. */
    synchronized List<Write> net() {
        return List.copyOf(latest.values());
    }

    /** The writes so far. */
    View view() {
        return new View(size());
    }

    private Set<Long> idsEverWith(List<Integer> columns, Object key) {
        KeyIndex index = indexes.computeIfAbsent(columns, unused -> new KeyIndex());
        for (; index.writesSeen < log.size(); index.writesSeen++) {
            Row row = log.get(index.writesSeen).row();
            Object rowKey = row == null ? null : row.key(columns);
            if (row != null && rowKey != null) {
                index.ids.merge(rowKey, Set.of(row.id()), PendingWrites::union);
            }
        }
        return index.ids.getOrDefault(key, Set.of());
    }

    /** Most keys have one row, so a set becomes a mutable one only with its second. */
    private static Set<Long> union(Set<Long> ids, Set<Long> more) {
        Set<Long> all = ids.size() == 1 ? new HashSet<>(ids) : ids;
        all.addAll(more);
        return all;
    }

    /** The first writes of the log. */
    final class View {
        private final int size;

        private View(int size) {
            this.size = size;
        }

        private @Nullable Write visible(long id) {
            Write write = latest.get(id);
            while (write != null && write.place() >= size) {
                write = write.previous();
            }
            return write;
        }

        /** Whether the row was written, so that what the store has for it does not count. */
        boolean touches(long id) {
            synchronized (PendingWrites.this) {
                return visible(id) != null;
            }
        }

        /** The written rows that have a key. */
        List<Row> withKey(List<Integer> columns, Object key) {
            synchronized (PendingWrites.this) {
                List<Row> rows = present(idsEverWith(columns, key));
                rows.removeIf(row -> !key.equals(row.key(columns)));
                return rows;
            }
        }

        /** The written rows that satisfy the restrictions, and perhaps others. */
        List<Row> rows(List<Restriction> restrictions, List<Type> types) {
            @Nullable Object[] wanted = new Object[types.size()];
            Set<Integer> columns = new TreeSet<>();
            for (Restriction restriction : restrictions) {
                if (restriction.isEquality()) {
                    columns.add(restriction.column());
                    wanted[restriction.column()] = Row.toCell(restriction.value(), types.get(restriction.column()));
                }
            }
            if (!columns.isEmpty()) {
                List<Integer> key = List.copyOf(columns);
                return withKey(key, Objects.requireNonNull(new Row(0, wanted).key(key)));
            }
            synchronized (PendingWrites.this) {
                return present(latest.keySet());
            }
        }

        private List<Row> present(Set<Long> ids) {
            List<Row> rows = new ArrayList<>(1);
            for (long id : ids) {
                Write write = visible(id);
                if (write != null && write.row() != null) {
                    rows.add(write.row());
                }
            }
            return rows;
        }
    }
}
