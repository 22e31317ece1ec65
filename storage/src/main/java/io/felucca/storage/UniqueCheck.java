package io.felucca.storage;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.session.Cancellation;
import io.felucca.storage.definition.IndexDefinition;
import io.felucca.storage.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one unique index unique across one statement's edits. The check comes after all of them, so
 * {@code SET id = id + 1} passes. A key is locked both by whoever adds it and by whoever removes it, so once the locks
 * are held, the store and the transaction's own writes tell the whole truth about it.
 */
final class UniqueCheck {
    private static final int KEYS_PER_READ = 1024;

    private final Table table;
    private final IndexDefinition index;
    private final List<Row> gained = new ArrayList<>();

    UniqueCheck(Table table, IndexDefinition index) {
        this.table = table;
        this.index = index;
    }

    /** Locks the keys that the edits add and remove. */
    void lockKeys(Edits edits, Transaction transaction, Cancellation cancellation) {
        for (Edits.Edit edit : edits.list) {
            Object oldKey = edit.before() == null ? null : edit.before().key(index.columns());
            Object newKey = edit.after() == null ? null : edit.after().key(index.columns());
            if (oldKey != null && !oldKey.equals(newKey)) {
                lock(oldKey, Objects.requireNonNull(edit.before()), transaction, cancellation);
            }
            if (newKey != null && !newKey.equals(oldKey)) {
                Row row = Objects.requireNonNull(edit.after());
                lock(newKey, row, transaction, cancellation);
                gained.add(row);
            }
        }
    }

    private void lock(Object key, Row row, Transaction transaction, Cancellation cancellation) {
        transaction.lock(
                new Locks.Target(index.id(), key),
                () -> "the row of table " + table.name() + " with " + table.describeKey(index, row),
                cancellation);
    }

    /**
     * A row whose key another row has, or null if there is none. It is the stored one of the two, if either is.
     *
     * @param writes the transaction's writes, the edits among them
     */
    @Nullable
    Row findDuplicate(PendingWrites.View writes, Cancellation cancellation) {
        for (Row row : gained) {
            List<Row> holders = writes.withKey(index.columns(), Objects.requireNonNull(row.key(index.columns())));
            if (holders.size() > 1) {
                return row.withId(PendingWrites.FIRST_PENDING_ID);
            }
        }
        for (int from = 0; from < gained.size(); from += KEYS_PER_READ) {
            cancellation.check();
            List<Row> some = gained.subList(from, Math.min(gained.size(), from + KEYS_PER_READ));
            List<Row> holders = table.latch.shared(
                    cancellation,
                    () -> table.lastId() == 0 ? List.of() : table.stored().withKeysOf(index, some));
            for (Row holder : holders) {
                if (!writes.touches(holder.id())) {
                    return holder;
                }
            }
        }
        return null;
    }

    FeluccaException failure(Row duplicate) {
        String rule = switch (index.kind()) {
            case PRIMARY_KEY -> "its primary key";
            case UNIQUE_CONSTRAINT -> "a UNIQUE constraint";
            default -> "the unique index " + index.name();
        };
        return new FeluccaException(
                SqlState.DUPLICATE_KEY,
                "duplicate key: table " + table.name() + " would have two rows with "
                        + table.describeKey(index, duplicate) + ", against " + rule);
    }
}
