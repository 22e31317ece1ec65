package io.felucca.runtime.join;

import io.felucca.api.Type;
import java.io.Serializable;
import java.util.List;

/**
 * One side of a join.
 *
 * @param keys the columns that must equal the other side's, in order
 * @param firstInFirstOut whether rows leave in the order they entered, if they leave at all
 * @param preserved whether a row with no match is reported, padded with NULLs
 */
public record JoinInput(List<Type> types, List<Integer> keys, boolean firstInFirstOut, boolean preserved)
        implements Serializable {
    List<Type> keyTypes() {
        return keys.stream().map(types::get).toList();
    }
}
