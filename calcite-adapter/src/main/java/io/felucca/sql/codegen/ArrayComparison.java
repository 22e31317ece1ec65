package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.sql.scalar.Casts;
import io.felucca.value.Ordering;
import java.io.Serializable;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * {@code value < ANY (array)} and the like. As with a subquery, the outcome is NULL if only a NULL could have settled it.
 *
 * @param common the type in which to compare, which the value already has
 * @param all whether the comparison must hold for every element
 */
record ArrayComparison(SqlKind comparison, boolean all, Type element, Type common)
        implements BoxedFunction, Serializable {
    @Override
    public @Nullable Object call(@Nullable Object[] arguments) {
        Object value = arguments[0];
        if (!(arguments[1] instanceof List<?> array)) {
            return null;
        }
        boolean unknown = false;
        for (Object each : array) {
            if (value == null || each == null) {
                unknown = true;
            } else if (holds(value, element.equals(common) ? each : Casts.cast(each, element, common)) != all) {
                return !all;
            }
        }
        return unknown ? null : all;
    }

    private boolean holds(Object left, Object right) {
        return switch (comparison) {
            case EQUALS -> left.equals(right);
            case NOT_EQUALS -> !left.equals(right);
            case LESS_THAN -> Ordering.compare(left, right) < 0;
            case LESS_THAN_OR_EQUAL -> Ordering.compare(left, right) <= 0;
            case GREATER_THAN -> Ordering.compare(left, right) > 0;
            default -> Ordering.compare(left, right) >= 0;
        };
    }
}
