package io.felucca.storage.outside;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.session.Relation;
import io.felucca.storage.definition.SchemaDefinition;
import io.felucca.value.Texts;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the tables and views of one outside schema, through one connection. */
final class OutsideMetadata {
    private final SchemaDefinition definition;
    private final DatabaseMetaData metadata;
    private final @Nullable String catalog;
    private final @Nullable String schema;

    OutsideMetadata(SchemaDefinition definition, Connection connection) throws SQLException {
        this.definition = definition;
        this.metadata = connection.getMetaData();
        String wanted = definition.schema();
        if (metadata.supportsSchemasInDataManipulation()) {
            catalog = connection.getCatalog();
            schema = wanted == null ? connection.getSchema() : choose(wanted, metadata.getSchemas());
        } else {
            // MySQL and its kin call a schema a catalog.
            catalog = wanted == null ? connection.getCatalog() : choose(wanted, metadata.getCatalogs());
            schema = null;
        }
    }

    private String choose(String wanted, ResultSet known) throws SQLException {
        List<String> names = new ArrayList<>();
        try (known) {
            while (known.next()) {
                names.add(known.getString(1));
            }
        }
        return match(wanted, names)
                .orElseThrow(() -> new FeluccaException(
                        SqlState.NOT_FOUND,
                        "the database behind schema " + definition.name() + " has no schema " + Texts.quote(wanted)
                                + ". It has " + String.join(", ", names) + "."));
    }

    /** The name as it is spelt, or else one that differs only in case. */
    static Optional<String> match(String wanted, Collection<String> names) {
        return names.contains(wanted)
                ? Optional.of(wanted)
                : names.stream().filter(wanted::equalsIgnoreCase).findFirst();
    }

    List<String> tableNames() throws SQLException {
        List<String> names = new ArrayList<>();
        try (ResultSet tables = metadata.getTables(catalog, pattern(schema), "%", null)) {
            while (tables.next()) {
                String kind = String.valueOf(tables.getString("TABLE_TYPE"));
                if (isOurs(tables) && (kind.endsWith("TABLE") || kind.endsWith("VIEW"))) {
                    names.add(tables.getString("TABLE_NAME"));
                }
            }
        }
        return names;
    }

    OutsideTable describe(String name) throws SQLException {
        List<OutsideColumn> columns = new ArrayList<>();
        try (ResultSet rows = metadata.getColumns(catalog, pattern(schema), pattern(name), "%")) {
            while (rows.next()) {
                if (isOurs(rows) && name.equals(rows.getString("TABLE_NAME"))) {
                    columns.add(OutsideColumn.describe(rows));
                }
            }
        }
        List<Field> fields = columns.stream().map(OutsideColumn::field).toList();
        Relation relation = new Relation(
                definition.name(), name, Relation.Kind.OUTSIDE_TABLE, fields, primaryKey(name, columns), List.of());
        String quote = metadata.getIdentifierQuoteString().strip();
        String qualifier = schema != null ? schema : catalog;
        String prefix = qualifier == null ? "" : OutsideTable.quoted(qualifier, quote) + ".";
        return new OutsideTable(
                relation,
                prefix + OutsideTable.quoted(name, quote),
                quote,
                metadata.getDatabaseProductName().contains("Derby"),
                List.copyOf(columns));
    }

    /**
     * The table's key, if the database can be searched by it. A key of times or of padded text is left out, which also
     * might not be unique here.
     */
    private List<Integer> primaryKey(String table, List<OutsideColumn> columns) throws SQLException {
        List<String> names =
                columns.stream().map(column -> column.field().name()).toList();
        Map<Integer, Integer> key = new TreeMap<>();
        try (ResultSet parts = metadata.getPrimaryKeys(catalog, schema, table)) {
            while (parts.next()) {
                int column = names.indexOf(parts.getString("COLUMN_NAME"));
                if (column < 0 || !columns.get(column).isSearchable()) {
                    return List.of();
                }
                key.put(parts.getInt("KEY_SEQ"), column);
            }
        }
        return List.copyOf(key.values());
    }

    /** Not every driver can escape a pattern, so a name's own wildcards stay, and the results are checked. */
    private static @Nullable String pattern(@Nullable String name) {
        return name == null ? null : name.replace('\\', '_');
    }

    private boolean isOurs(ResultSet row) throws SQLException {
        return schema == null || schema.equals(row.getString("TABLE_SCHEM"));
    }
}
