package io.felucca.sql.types;

import io.felucca.value.SortKey;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;

/** Reads Calcite's terms of an ORDER BY. */
public final class Collations {
    private Collations() {}

    /** Unless the term says otherwise, NULL is above every value. */
    public static SortKey key(int column, Direction direction, NullDirection nulls) {
        boolean descending = direction.isDescending();
        return new SortKey(
                column, descending, nulls == NullDirection.UNSPECIFIED ? descending : nulls == NullDirection.FIRST);
    }
}
