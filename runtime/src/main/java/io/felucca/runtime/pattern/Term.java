package io.felucca.runtime.pattern;

import io.felucca.api.Type;
import io.felucca.runtime.accumulator.Aggregation;
import io.felucca.runtime.code.Calculation;
import io.felucca.runtime.code.Code;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that a condition or a measure takes from the rows of a match, such as {@code PREV(LAST(A.x, 1), 2)} or
 * {@code SUM(A.x)}. A bare {@code A.x} is {@code LAST(A.x)}.
 *
 * @param variables those whose rows it sees
 * @param offset how many of those rows FIRST or LAST passes over
 * @param back how many rows of the partition PREV then goes back
 * @param running whether it sees only the rows up to the current one
 * @param columns those that it reads; the one after a row's last is the name of its variable
 * @param code computes its arguments; null if they are just those columns
 */
public record Term(
        Function function,
        Set<Integer> variables,
        int offset,
        int back,
        boolean running,
        List<Type> argumentTypes,
        List<Integer> columns,
        @Nullable Code<Calculation> code,
        @Nullable Aggregation aggregation,
        Type type)
        implements Serializable {
    /** What is made of the rows. */
    public enum Function {
        FIRST,
        LAST,
        COUNT,
        AGGREGATE,
        MATCH_NUMBER
    }

    /** Whether, in the condition of this variable, it is about the row that is being tested and no other of the match. */
    boolean isOfCurrentRow(int variable) {
        return function == Function.LAST && offset == 0 && variables.contains(variable);
    }
}
