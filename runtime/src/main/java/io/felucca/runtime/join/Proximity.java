package io.felucca.runtime.join;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.nearest.Comparison;
import io.felucca.runtime.operator.OperatorSpec;
import java.io.Serializable;

/**
 * A column that must be at least as like the other side's as a threshold says.
 *
 * @param literal the threshold, unless {@code parameter} numbers the {@code ?} that gives it
 */
public record Proximity(int column, Code<Comparison> comparison, double literal, int parameter)
        implements Serializable {
    /** What EXPLAIN notes on a line that searches the index. */
    public static String note(boolean approximate) {
        return "similarity index, " + (approximate ? "approximate" : "exact");
    }

    /** Whether an operator searches a similarity index. */
    public static boolean isSearchedBy(OperatorSpec spec) {
        if (spec instanceof SemiJoin.Spec join) {
            return join.matches().stream().anyMatch(match -> match.right().proximity() != null);
        }
        return spec instanceof NearestPairs.Spec
                || (spec instanceof HashJoin.Spec join && join.right().access().proximity() != null)
                || (spec instanceof TableLookup.Spec lookup
                        && lookup.table().access().proximity() != null);
    }

    /** The distance beyond which no pair passes. No pair passes a NULL either, so any number serves for that. */
    public double radius(Comparison running, Bindings bindings) {
        Object given =
                parameter < 0 ? null : bindings.arguments().column(parameter).get(0);
        return running.radius(running.merit(given instanceof Number number ? number.doubleValue() : literal));
    }
}
