package io.felucca.runtime.over;

import java.io.Serializable;

/** Which rows of its partition a row's function sees. */
public record OverFrame(boolean countsRows, Edge start, Edge end, Exclusion exclusion) implements Serializable {
    /** One end of a frame. */
    public sealed interface Edge extends Serializable {}

    /** The start or the end of the partition. */
    public record Unbounded() implements Edge {}

    /** The row itself or, unless the frame counts rows, its peers. */
    public record CurrentRow() implements Edge {}

    /** A number of rows, which is in a column and the same for every row. */
    public record RowsAway(int column, boolean preceding) implements Edge {}

    /** Where the values of column {@code key} pass the current row's value in column {@code limit}. */
    public record ValueAway(int key, int limit) implements Edge {}

    /** What EXCLUDE takes out. */
    public enum Exclusion {
        NO_OTHER,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    public static OverFrame ofRows(Edge start, Edge end) {
        return new OverFrame(true, start, end, Exclusion.NO_OTHER);
    }

    /** Whether each row's frame has all of the frame before it. */
    public boolean onlyGrows() {
        return start instanceof Unbounded && exclusion == Exclusion.NO_OTHER;
    }
}
