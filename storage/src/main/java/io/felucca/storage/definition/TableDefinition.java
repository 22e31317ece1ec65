package io.felucca.storage.definition;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.session.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A stored table.
 *
 * @param id unique among the database's tables and indexes, and never used again
 */
public record TableDefinition(int id, String name, List<ColumnDefinition> columns, List<IndexDefinition> indexes) {
    public List<Field> fields() {
        return columns.stream().map(ColumnDefinition::field).toList();
    }

    public List<Type> types() {
        return Field.types(fields());
    }

    /** The number of the identity column, or -1. */
    public int identityColumn() {
        return IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).identity() != null)
                .findFirst()
                .orElse(-1);
    }

    public TableDefinition withIndexes(List<IndexDefinition> newIndexes) {
        return new TableDefinition(id, name, columns, List.copyOf(newIndexes));
    }

    public Relation toRelation() {
        List<Integer> primaryKey = List.of();
        List<Relation.Index> others = new ArrayList<>();
        for (IndexDefinition index : indexes) {
            if (index.kind() == IndexDefinition.Kind.PRIMARY_KEY) {
                primaryKey = index.columns();
            } else {
                others.add(new Relation.Index(index.name(), index.columns(), index.isUnique()));
            }
        }
        return new Relation(Relation.PUBLIC, name, Relation.Kind.TABLE, fields(), primaryKey, List.copyOf(others));
    }
}
