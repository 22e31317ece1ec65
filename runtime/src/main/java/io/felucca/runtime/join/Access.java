package io.felucca.runtime.join;

import io.felucca.runtime.state.Ints;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns by which one side of a join finds its partners. The two sides list theirs in the same order.
 *
 * @param keys the columns that must not be distinct from the other side's
 * @param required the columns in which a NULL means that the row has no partner
 * @param bounds at most two inequalities, whose columns are required
 * @param proximity in place of those, a threshold of similarity, whose column is required
 */
public record Access(
        List<Integer> keys,
        List<Integer> required,
        List<Bound> bounds,
        @Nullable Proximity proximity) implements Serializable {
    /** A column that must be above, or else below, the other side's. Unless {@code strict}, it may also be equal. */
    public record Bound(int column, boolean above, boolean strict) implements Serializable {}

    /** By {@code =} on some columns. */
    public static Access byEquality(List<Integer> keys) {
        return new Access(keys, keys, List.of(), null);
    }

    /** The required columns that equal keys do not vouch for, given that the other side's are not NULL. */
    int[] guards() {
        return Ints.toArray(required.stream()
                .filter(column -> searches() || !keys.contains(column))
                .toList());
    }

    /** Whether more than keys narrows the partners. */
    boolean searches() {
        return proximity != null || !bounds.isEmpty();
    }

    int[] boundColumns() {
        return proximity != null
                ? new int[] {proximity.column()}
                : bounds.stream().mapToInt(Bound::column).toArray();
    }
}
