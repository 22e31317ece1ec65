package io.felucca.planner.rel;

import java.util.List;
import java.util.NavigableSet;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * A value that a condition or a measure takes from the rows of a match.
 *
 * @param arguments over a row of the input, and after its columns the name of its variable
 * @param aggregate the function, if the kind is AGGREGATE
 */
public record PatternTerm(
        Source source,
        List<RexNode> arguments,
        @Nullable SqlAggFunction aggregate,
        boolean distinct,
        RelDataType type) {
    /** What is made of the rows. */
    public enum Kind {
        FIRST,
        LAST,
        COUNT,
        AGGREGATE,
        MATCH_NUMBER
    }

    /**
     * Which rows a term reads.
     *
     * @param variables those whose rows it sees
     * @param offset how many of those rows FIRST or LAST passes over
     * @param back how many rows of the partition PREV then goes back
     * @param running whether it sees only the rows up to the current one
     */
    public record Source(Kind kind, NavigableSet<Integer> variables, int offset, int back, boolean running) {}
}
