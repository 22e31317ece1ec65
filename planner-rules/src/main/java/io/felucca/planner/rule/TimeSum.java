package io.felucca.planner.rule;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** A sum of milliseconds: a constant, and some columns, each so many times. */
final class TimeSum {
    private static final BigDecimal LARGEST = BigDecimal.valueOf(TimeBounds.LONGEST);

    private final Map<Integer, Integer> factors = new HashMap<>();
    private long constant;

    private TimeSum() {}

    /** An expression as such a sum, if it is one. */
    static Optional<TimeSum> of(RexNode term) {
        TimeSum sum = new TimeSum();
        return sum.add(term, 1) ? Optional.of(sum) : Optional.empty();
    }

    /** The sums that a condition keeps from being positive. Taking {@code <} as {@code <=} only loosens a bound. */
    static List<TimeSum> atMostZero(RexNode condition) {
        List<TimeSum> sums = new ArrayList<>();
        if (condition instanceof RexCall call && call.isA(SqlKind.BINARY_COMPARISON)) {
            RexNode left = call.getOperands().get(0);
            RexNode right = call.getOperands().get(1);
            SqlKind kind = call.getKind();
            if (kind == SqlKind.EQUALS || kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL) {
                addDifference(sums, left, right);
            }
            if (kind == SqlKind.EQUALS || kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL) {
                addDifference(sums, right, left);
            }
        }
        return sums;
    }

    private static void addDifference(List<TimeSum> sums, RexNode lesser, RexNode greater) {
        RexNode absolute = withoutCasts(lesser) instanceof RexCall call
                        && call.getOperator().equals(SqlStdOperatorTable.ABS)
                ? call.getOperands().get(0)
                : null;
        for (int sign : absolute == null ? List.of(1) : List.of(1, -1)) {
            TimeSum sum = new TimeSum();
            RexNode value = absolute == null ? lesser : absolute;
            if (sum.add(value, sign) && sum.add(greater, -1)) {
                sums.add(sum);
            } else {
                ofQuotient(value, sign, greater, -1)
                        .or(() -> ofQuotient(greater, -1, value, sign))
                        .ifPresent(sums::add);
            }
        }
    }

    /**
     * A quotient and a constant, each with its sign, as a sum that is at most zero whenever they are. TIMESTAMPDIFF is
     * such a quotient, and drops a remainder: {@code (b - a) / 1000 <= 3} gives {@code b - a - 3999}.
     */
    private static Optional<TimeSum> ofQuotient(RexNode term, int sign, RexNode limit, int limitSign) {
        if (!(withoutCasts(term) instanceof RexCall quotient
                && quotient.isA(SqlKind.DIVIDE)
                && SqlTypeUtil.isIntType(quotient.getType()))) {
            return Optional.empty();
        }
        RexNode divisor = quotient.getOperands().get(1);
        long unit = constant(divisor).orElse(0L);
        Optional<Long> scaled = product(limit, divisor);
        TimeSum sum = new TimeSum();
        if (unit <= 0 || scaled.isEmpty() || !sum.add(quotient.getOperands().get(0), sign)) {
            return Optional.empty();
        }
        sum.constant += limitSign * scaled.get() - (unit - 1);
        return Optional.of(sum);
    }

    private static RexNode withoutCasts(RexNode term) {
        return term instanceof RexCall cast && isMillis(cast) && keepsMillis(cast)
                ? withoutCasts(cast.getOperands().get(0))
                : term;
    }

    private static Optional<Long> constant(RexNode term) {
        return of(term).filter(sum -> sum.columnCount() == 0).map(TimeSum::constant);
    }

    /** The product of two constants, unless it is too long to be a bound. */
    private static Optional<Long> product(RexNode left, RexNode right) {
        return constant(left)
                .flatMap(a -> constant(right)
                        .filter(b -> Math.abs((double) a * b) < TimeBounds.LONGEST)
                        .map(b -> a * b));
    }

    long constant() {
        return constant;
    }

    int columnCount() {
        return factors.size();
    }

    /** The column that is taken so many times, or -1. */
    int column(int factor) {
        return factors.keySet().stream()
                .filter(column -> factors.getOrDefault(column, 0) == factor)
                .findFirst()
                .orElse(-1);
    }

    /** Adds an expression, and says whether it was made of nothing but columns and constants. */
    private boolean add(RexNode term, int sign) {
        if (term instanceof RexCall times && times.isA(SqlKind.TIMES)) {
            Optional<Long> product =
                    product(times.getOperands().get(0), times.getOperands().get(1));
            constant += sign * product.orElse(0L);
            return product.isPresent();
        } else if (!isMillis(term)) {
            return false;
        } else if (term instanceof RexInputRef column) {
            factors.merge(column.getIndex(), sign, Integer::sum);
            return true;
        } else if (term instanceof RexLiteral literal) {
            boolean small = literal.getValue() instanceof BigDecimal millis
                    && millis.abs().compareTo(LARGEST) < 0;
            constant += small ? sign * Objects.requireNonNull(literal.getValueAs(Long.class)) : 0;
            return small;
        } else if (!(term instanceof RexCall call)) {
            return false;
        } else if (call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS)) {
            return add(call.getOperands().get(0), sign)
                    && add(call.getOperands().get(1), call.isA(SqlKind.PLUS) ? sign : -sign);
        } else {
            return keepsMillis(call) && add(call.getOperands().get(0), sign);
        }
    }

    private static boolean isMillis(RexNode term) {
        SqlTypeName type = term.getType().getSqlTypeName();
        return type == SqlTypeName.TIMESTAMP
                || type == SqlTypeName.INTERVAL_DAY_SECOND
                || (term instanceof RexLiteral && SqlTypeName.DAY_INTERVAL_TYPES.contains(type))
                || SqlTypeUtil.isIntType(term.getType());
    }

    /** Whether a call gives its one operand's milliseconds in another type. */
    private static boolean keepsMillis(RexCall call) {
        if (call.isA(SqlKind.CAST)) {
            return !SqlTypeUtil.isInterval(call.getType())
                    && !SqlTypeUtil.isInterval(call.getOperands().get(0).getType());
        }
        return call.getOperator().getName().equals("TIMESTAMP_MILLIS")
                || call.getOperator().getName().equals("UNIX_MILLIS");
    }
}
