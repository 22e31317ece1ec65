package io.felucca.storage.outside;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.storage.definition.SchemaDefinition;
import io.felucca.storage.row.Condition;
import io.felucca.storage.row.Scan;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An attached schema. It connects when it is first used, so a database opens while it is down. A table's description
 * is kept for the schema's refresh interval, and a name that is not known is always looked for. Safe for many threads.
 */
public final class OutsideSchema implements AutoCloseable {
    private record Known(OutsideTable table, long readNanos) {}

    private interface Lookup<T> {
        T in(OutsideMetadata metadata) throws SQLException;
    }

    private final SchemaDefinition definition;
    private final OutsidePool pool;

    /** By the name that was asked for. */
    private final Map<String, Known> known = new ConcurrentHashMap<>();

    public OutsideSchema(SchemaDefinition definition) {
        this.definition = definition;
        this.pool = new OutsidePool(definition);
    }

    public SchemaDefinition definition() {
        return definition;
    }

    /** Throws unless the database answers and has the schema. */
    public void verify() {
        look(OutsideMetadata::tableNames);
    }

    /** The table or view with this name, ignoring case. */
    public Optional<Relation> find(String name) {
        return table(name).map(OutsideTable::relation);
    }

    /** Every table and view; while the database is down, those last seen, so that listing the catalog never fails. */
    public List<Relation> relations() {
        try {
            return look(metadata -> {
                List<Relation> relations = new ArrayList<>();
                for (String name : metadata.tableNames()) {
                    relations.add(describe(name, name, metadata).relation());
                }
                return relations;
            });
        } catch (FeluccaException e) {
            return known.values().stream()
                    .map(entry -> entry.table().relation())
                    .distinct()
                    .toList();
        }
    }

    /** Reads some columns of a table. Rows that fail a condition may or may not be left out. */
    public Scan scan(Relation relation, List<Integer> columns, List<Condition> conditions, Cancellation cancellation) {
        OutsideTable table = table(relation.name())
                .orElseThrow(() -> new FeluccaException(
                        SqlState.NOT_FOUND, "table " + relation.displayName() + " no longer exists"));
        return new OutsideScan(pool, table, relation, columns, conditions, cancellation);
    }

    private Optional<OutsideTable> table(String name) {
        Known entry = known.get(name);
        if (entry != null
                && Duration.ofNanos(System.nanoTime() - entry.readNanos()).compareTo(definition.refresh()) < 0) {
            return Optional.of(entry.table());
        }
        return look(metadata -> {
            Optional<String> spelt = OutsideMetadata.match(name, metadata.tableNames());
            if (spelt.isEmpty()) {
                known.remove(name);
                return Optional.empty();
            }
            return Optional.of(describe(name, spelt.get(), metadata));
        });
    }

    private OutsideTable describe(String asked, String spelt, OutsideMetadata metadata) throws SQLException {
        Known entry = new Known(metadata.describe(spelt), System.nanoTime());
        known.put(asked, entry);
        known.put(spelt, entry);
        return entry.table();
    }

    private <T> T look(Lookup<T> lookup) {
        Connection connection = pool.connect();
        try {
            return lookup.in(new OutsideMetadata(definition, connection));
        } catch (SQLException e) {
            throw pool.failure("cannot list the tables of schema " + definition.name(), e);
        } finally {
            OutsidePool.giveBack(connection);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
