package io.felucca.storage.outside;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.storage.definition.SchemaDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An attached schema. It connects when it is first used, so a database opens while it is down. A table's description
 * is kept for a few seconds at most, and a name that is not known is always looked for. Safe for many threads.
 */
public final class OutsideSchema implements AutoCloseable {
    private static final Duration LONGEST_TRUST = Duration.ofSeconds(10);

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
                    OutsideTable table = recent(name).orElse(null);
                    relations.add((table != null ? table : describe(name, name, metadata)).relation());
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

    /** Reads some columns of a table. Rows that fail a restriction may or may not be left out. */
    public Batches scan(
            Relation relation, List<Integer> columns, List<Restriction> restrictions, Cancellation cancellation) {
        OutsideTable table = table(relation.name())
                .orElseThrow(() -> new FeluccaException(
                        SqlState.NOT_FOUND, "table " + relation.displayName() + " no longer exists"));
        return new OutsideScan(pool, table, relation, columns, restrictions, cancellation);
    }

    private Optional<OutsideTable> recent(String name) {
        long maxAge =
                Collections.min(List.of(definition.refresh(), LONGEST_TRUST)).toNanos();
        return Optional.ofNullable(known.get(name))
                .filter(entry -> System.nanoTime() - entry.readNanos() < maxAge)
                .map(Known::table);
    }

    private Optional<OutsideTable> table(String name) {
        return recent(name).or(() -> lookUp(name));
    }

    private Optional<OutsideTable> lookUp(String name) {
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
