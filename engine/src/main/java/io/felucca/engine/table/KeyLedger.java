package io.felucca.engine.table;

import io.felucca.session.Cancellation;
import io.felucca.storage.Storage;
import io.felucca.storage.Table;
import io.felucca.storage.Transaction;
import io.felucca.storage.definition.ColumnDefinition;
import io.felucca.storage.definition.IndexDefinition;
import io.felucca.storage.definition.TableDefinition;
import io.felucca.storage.row.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the rows that a retracting query has put in a table and not yet taken out. They are kept in a hidden table
 * that changes in the same transactions, so a query that starts afresh can remove exactly what the last one left.
 */
final class KeyLedger {
    /** No name that SQL gives starts with this. */
    private static final String PREFIX = "\0keys of ";

    private final KeyedRows target;
    private final KeyedRows keys;

    private KeyLedger(Table target, Table keys) {
        this.target = new KeyedRows(target);
        this.keys = new KeyedRows(keys);
    }

    /** The ledger of a query and a table, if there is one. */
    static @Nullable KeyLedger find(Storage storage, String query, Table target) {
        Table keys = storage.table(name(query, target));
        return keys == null ? null : new KeyLedger(target, keys);
    }

    static KeyLedger create(Storage storage, String query, Table target) {
        List<ColumnDefinition> columns = target.relation().primaryKey().stream()
                .map(column -> new ColumnDefinition(target.relation().fields().get(column), null, null, null))
                .toList();
        String name = name(query, target);
        IndexDefinition key = new IndexDefinition(
                storage.newId(),
                name,
                IndexDefinition.Kind.PRIMARY_KEY,
                IntStream.range(0, columns.size()).boxed().toList());
        storage.createTable(new TableDefinition(storage.newId(), name, columns, List.of(key)));
        return Objects.requireNonNull(find(storage, query, target));
    }

    static void dropAll(Storage storage, String query, Cancellation cancellation) {
        String start = PREFIX + query + '\0';
        storage.tables().stream()
                .filter(table -> table.name().regionMatches(true, 0, start, 0, start.length()))
                .forEach(table -> storage.dropTable(table, cancellation));
    }

    static boolean isLedger(Table table) {
        return table.name().startsWith(PREFIX);
    }

    private static String name(String query, Table target) {
        return PREFIX + query + '\0' + target.definition().id();
    }

    /** Notes, for each key, whether the query now has a row with it. */
    void note(Map<List<@Nullable Object>, Boolean> present, Transaction transaction, Cancellation cancellation) {
        transaction.write(
                keys.table(),
                cancellation,
                (snapshot, edits) -> present.forEach((key, has) -> {
                    Row noted = keys.find(key, snapshot, cancellation);
                    if (has && noted == null) {
                        edits.insert(new Row(0, key.toArray()));
                    } else if (!has && noted != null) {
                        edits.delete(noted);
                    }
                }));
    }

    /** Deletes every row that is noted, and the notes. */
    void deleteNotedRows(Transaction transaction, Cancellation cancellation) {
        List<Row> noted = keys.all(transaction.snapshot(), cancellation);
        transaction.write(keys.table(), cancellation, (snapshot, edits) -> noted.forEach(edits::delete));
        transaction.write(
                target.table(),
                cancellation,
                (snapshot, edits) -> noted.stream()
                        .map(key -> target.find(key.cells(), snapshot, cancellation))
                        .filter(Objects::nonNull)
                        .forEach(edits::delete));
    }
}
