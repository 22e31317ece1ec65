package io.felucca.storage.row;

import io.felucca.api.Type;
import io.felucca.value.Ordering;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a scan asks of one column. NULL satisfies no condition.
 *
 * @param operator one of SQL's {@code = < <= > >=}, with the column on its left
 * @param value of the column's own type, in the Java class of its {@link Type.Kind}
 */
public record Condition(int column, String operator, Object value) {
    private static final Set<String> OPERATORS = Set.of("=", "<", "<=", ">", ">=");

    public Condition {
        if (!OPERATORS.contains(operator)) {
            throw new IllegalArgumentException("not a comparison: " + operator);
        }
    }

    public boolean isEquality() {
        return operator.equals("=");
    }

    /** The condition on a column of this name, with a {@code ?} for the value. */
    public String toSql(String name) {
        return name + " " + operator + " ?";
    }

    /** The exact test, for rows that have this column. */
    public Predicate<Row> toPredicate(Type type) {
        if (isEquality()) {
            Object cell = Row.toCell(value, type);
            return row -> cell.equals(row.get(column));
        }
        boolean below = operator.startsWith("<");
        boolean inclusive = operator.endsWith("=");
        return row -> {
            Object held = Row.toValue(row.get(column), type);
            int order = Ordering.compare(held, value);
            return held != null && (order == 0 ? inclusive : (order < 0) == below);
        };
    }
}
