package io.felucca.planner.rel;

import java.util.List;
import java.util.NavigableSet;

/**
 * The parts of a {@code MATCH_RECOGNIZE} that are not expressions.
 *
 * @param names of the variables, by number
 * @param skipTo the variables of {@code TO FIRST} or {@code TO LAST}
 * @param within in milliseconds; 0 for no limit
 */
public record PatternClause(
        RowPattern pattern, List<String> names, Rows rows, Skip skip, NavigableSet<Integer> skipTo, long within) {
    /** What a match gives. */
    public enum Rows {
        ONE,
        ALL,
        ALL_BUT_EMPTY
    }

    /** Where the search goes on after a match. */
    public enum Skip {
        PAST_LAST_ROW,
        TO_NEXT_ROW,
        TO_FIRST,
        TO_LAST
    }
}
