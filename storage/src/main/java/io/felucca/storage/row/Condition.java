package io.felucca.storage.row;

import io.felucca.api.Type;
import io.felucca.value.Ordering;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a scan asks of one column. NULL satisfies no condition. Values are of the column's own type, in the Java class
 * of its {@link Type.Kind}.
 */
public sealed interface Condition {
    int column();

    /** The column equals one of the values, of which there is at least one. */
    record OneOf(int column, List<Object> values) implements Condition {}

    /** The column is below the value if this is an upper bound, else above it. */
    record Bound(int column, boolean upper, boolean inclusive, Object value) implements Condition {
        /** The comparison as SQL spells it. */
        public String operator() {
            return (upper ? "<" : ">") + (inclusive ? "=" : "");
        }
    }

    /** The values that {@link #toSql} has parameters for. */
    default List<Object> operands() {
        return this instanceof OneOf oneOf ? oneOf.values() : List.of(((Bound) this).value());
    }

    /** The condition on a column of this name, with a {@code ?} for each operand. */
    default String toSql(String name) {
        if (this instanceof Bound bound) {
            return name + " " + bound.operator() + " ?";
        }
        int count = operands().size();
        return count == 1 ? name + " = ?" : name + " IN (?" + ", ?".repeat(count - 1) + ")";
    }

    /** Whether the operands are few enough for any database to take as parameters. */
    default boolean fitsInSql() {
        return operands().size() <= 1000;
    }

    /** The exact test, for rows that have this column. */
    default Predicate<Row> toPredicate(Type type) {
        if (this instanceof Bound bound) {
            return row -> {
                Object value = Row.toValue(row.get(column()), type);
                int order = Ordering.compare(value, bound.value());
                return value != null && (order == 0 ? bound.inclusive() : (order < 0) == bound.upper());
            };
        }
        Set<Object> cells = new HashSet<>();
        operands().forEach(value -> cells.add(Row.toCell(value, type)));
        return row -> cells.contains(row.get(column()));
    }
}
