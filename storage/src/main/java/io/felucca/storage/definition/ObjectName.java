package io.felucca.storage.definition;

import io.felucca.session.Relation;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The name of something that DDL made. Names ignore case.
 *
 * @param kind as a message words it, in lower case: {@code stream}, {@code materialized view}
 */
public record ObjectName(String kind, String name) {
    /** The name under which others use a relation. For an outside table, that is its schema's. */
    public static ObjectName of(Relation relation) {
        return relation.schema().equals(Relation.PUBLIC)
                ? new ObjectName(relation.kind().word(), relation.name())
                : new ObjectName("schema", relation.schema());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ObjectName that && kind.equals(that.kind) && folded().equals(that.folded());
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, folded());
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }

    private String folded() {
        return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
