package io.felucca.runtime.join;

import io.felucca.api.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side of a join.
 *
 * @param firstInFirstOut whether rows leave in the order they entered, if they leave at all
 * @param preserved whether a row with no match is reported, padded with NULLs
 */
public record JoinInput(
        List<Type> types,
        Access access,
        boolean firstInFirstOut,
        boolean preserved,
        @Nullable Horizon horizon) implements Serializable {
    /** A side whose rows are found by {@code =} on some columns, and are kept until they leave. */
    public JoinInput(List<Type> types, List<Integer> keys, boolean firstInFirstOut, boolean preserved) {
        this(types, Access.byEquality(keys), firstInFirstOut, preserved, null);
    }

    /** The columns that must equal the other side's, in order. */
    public List<Integer> keys() {
        return access.keys();
    }

    List<Type> keyTypes() {
        return keys().stream().map(types::get).toList();
    }
}
