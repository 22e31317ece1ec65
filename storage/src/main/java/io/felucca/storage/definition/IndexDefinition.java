package io.felucca.storage.definition;

import java.util.List;

/**
 * An index, or a key that has one.
 *
 * @param id unique among the database's tables and indexes, and never used again
 */
public record IndexDefinition(int id, String name, Kind kind, List<Integer> columns) {
    /** What made the index. The names are part of the stored format. */
    public enum Kind {
        PRIMARY_KEY,
        UNIQUE_CONSTRAINT,
        UNIQUE_INDEX,
        INDEX
    }

    public boolean isUnique() {
        return kind != Kind.INDEX;
    }

    /** Whether it was declared with its table, and so goes only with it. */
    public boolean isConstraint() {
        return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE_CONSTRAINT;
    }
}
