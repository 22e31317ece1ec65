package io.felucca.sql.finite;

/**
 * A comparison of a column with a value, which every wanted row satisfies.
 *
 * <p>The column is a BOOLEAN, an integer, a DECIMAL, a DATE, a TIME, a TIMESTAMP or, for {@code =} alone, a VARCHAR:
 * the comparisons for which no store can leave out a row that Felucca would keep.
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
}
