package io.felucca.sql.finite;

import org.apache.calcite.rex.RexWindowExclusion;

/** Which rows of its partition a row's window function sees. */
record WindowFrame(boolean countsRows, Edge start, Edge end, RexWindowExclusion exclusion) {
    /** One end of a frame. */
    sealed interface Edge {}

    record Unbounded(boolean preceding) implements Edge {}

    record CurrentRow() implements Edge {}

    /** A number of rows, which is in a column. */
    record RowsAway(int column, boolean preceding) implements Edge {}

    /** Where the values of column {@code key} pass the current row's value in column {@code limit}. */
    record ValueAway(int key, int limit) implements Edge {}
}
