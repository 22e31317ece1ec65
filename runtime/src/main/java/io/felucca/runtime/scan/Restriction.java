package io.felucca.runtime.scan;

import io.felucca.value.Ordering;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of a column with a value, which every wanted row satisfies.
 *
 * @param column its number in the relation, from 0
 * @param value of the Java class of the column's type, and within that type's range, scale and length
 */
public record Restriction(int column, Comparison comparison, Object value) {
    /** How the column, on the left, compares with the value. */
    public enum Comparison {
        EQUAL("="),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">=");

        private final String symbol;

        Comparison(String symbol) {
            this.symbol = symbol;
        }

        /** The operator as SQL spells it. */
        public String symbol() {
            return symbol;
        }
    }

    public boolean isEquality() {
        return comparison == Comparison.EQUAL;
    }

    /** The comparison for a column of this name, with a {@code ?} for the value. */
    public String toSql(String name) {
        return name + " " + comparison.symbol() + " ?";
    }

    /** Whether one of the column's values satisfies it. NULL never does. */
    public boolean admits(@Nullable Object held) {
        if (held == null) {
            return false;
        }
        return switch (comparison) {
            case EQUAL -> held.equals(value);
            case LESS -> Ordering.compare(held, value) < 0;
            case LESS_OR_EQUAL -> Ordering.compare(held, value) <= 0;
            case GREATER -> Ordering.compare(held, value) > 0;
            case GREATER_OR_EQUAL -> Ordering.compare(held, value) >= 0;
        };
    }
}
