package io.felucca.storage.definition;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that DDL has declared in one database.
 *
 * @param nextId the least id that no table or index has had
 * @param streams each stream's definition as the engine spelt it, in the order they were made
 */
public record Definitions(
        StoreKind store,
        int nextId,
        List<TableDefinition> tables,
        List<SchemaDefinition> schemas,
        Map<String, String> streams) {
    public static Definitions empty(StoreKind store) {
        return new Definitions(store, 1, List.of(), List.of(), Map.of());
    }

    /** Adds a table, or replaces the one with its id. */
    public Definitions withTable(TableDefinition table) {
        List<TableDefinition> changed = new ArrayList<>(withoutTable(table.id()).tables);
        changed.add(table);
        changed.sort(Comparator.comparingInt(TableDefinition::id));
        return new Definitions(store, nextId, List.copyOf(changed), schemas, streams);
    }

    public Definitions withoutTable(int id) {
        List<TableDefinition> others =
                tables.stream().filter(table -> table.id() != id).toList();
        return new Definitions(store, nextId, others, schemas, streams);
    }

    public Definitions withNextId(int id) {
        return new Definitions(store, id, tables, schemas, streams);
    }

    public Definitions withSchema(SchemaDefinition schema) {
        List<SchemaDefinition> more =
                Stream.concat(schemas.stream(), Stream.of(schema)).toList();
        return new Definitions(store, nextId, tables, more, streams);
    }

    public Definitions withoutSchema(SchemaDefinition schema) {
        List<SchemaDefinition> others =
                schemas.stream().filter(other -> !other.equals(schema)).toList();
        return new Definitions(store, nextId, tables, others, streams);
    }

    /** Sets a stream's definition, or removes it if {@code text} is null. Names ignore case. */
    public Definitions withStream(String name, @Nullable String text) {
        Map<String, String> changed = new LinkedHashMap<>(streams);
        changed.keySet().removeIf(name::equalsIgnoreCase);
        if (text != null) {
            changed.put(name, text);
        }
        return new Definitions(store, nextId, tables, schemas, Collections.unmodifiableMap(changed));
    }
}
