package io.felucca.planner.clock;

import io.felucca.planner.function.ClockFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A comparison of {@code NOW()} with a value from the row, taken apart so that it can be solved for the clock.
 *
 * <pre>
 * NOW() - INTERVAL '5' SECOND &lt; ts   =>   target ts, steps [SUBTRACT 5000]
 * </pre>
 *
 * @param target in milliseconds, as a TIMESTAMP, an interval or an integer
 * @param steps what is done to the clock, from the comparison inwards
 */
public record ClockComparison(RexNode target, List<Step> steps) {
    /** What is done to a time. */
    public enum Kind {
        ADD,
        SUBTRACT,
        SUBTRACT_FROM,
        ADD_MONTHS,
        SUBTRACT_MONTHS,
        ROUND_DOWN,
        DIVIDE
    }

    /** The amount is in months for a step by months, and else in milliseconds. */
    public record Step(Kind kind, RexNode amount) {}

    /** A step that is not a plain shift multiplies the times that must be tried for each row. */
    private static final int MOST_UNEVEN_STEPS = 2;

    private static final Set<TimeUnitRange> EVEN_UNITS = Set.of(
            TimeUnitRange.DAY,
            TimeUnitRange.HOUR,
            TimeUnitRange.MINUTE,
            TimeUnitRange.SECOND,
            TimeUnitRange.MILLISECOND);

    public static boolean readsClock(RexNode expression) {
        return RexUtil.findOperatorCall(ClockFunctions.NOW, expression) != null;
    }

    /** An expression with NULL for the clock, to judge the rest of it by. */
    public static RexNode withoutClock(RexNode expression, RexBuilder builder) {
        return withClock(expression, now -> builder.makeNullLiteral(now.getType()));
    }

    static RexNode withClock(RexNode expression, Function<RexCall, RexNode> clock) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                return call.getOperator().equals(ClockFunctions.NOW) ? clock.apply(call) : super.visitCall(call);
            }
        });
    }

    /** All of a condition's comparisons with the clock; empty if it uses the clock in any other way. */
    public static Optional<List<ClockComparison>> allIn(RexNode condition, RexBuilder builder) {
        List<ClockComparison> found = new ArrayList<>();
        return collect(condition, builder, found) ? Optional.of(found) : Optional.empty();
    }

    private static boolean collect(RexNode expression, RexBuilder builder, List<ClockComparison> found) {
        if (!readsClock(expression)) {
            return true;
        }
        if (!(expression instanceof RexCall call) || call.getOperator().equals(ClockFunctions.NOW)) {
            return false;
        }
        List<RexNode> operands = call.getOperands();
        if (call.isA(SqlKind.BINARY_COMPARISON)) {
            int side = readsClock(operands.get(0)) ? 0 : 1;
            RexNode target = operands.get(1 - side);
            List<Step> steps = new ArrayList<>();
            if (!readsClock(target) && isMillis(target) && unwind(operands.get(side), builder, steps)) {
                return found.add(new ClockComparison(millis(target, builder), List.copyOf(steps)))
                        && steps.stream().filter(ClockComparison::isUneven).count() <= MOST_UNEVEN_STEPS;
            }
        } else if (call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL)) {
            // IS DISTINCT FROM is spelt out with these, which are the same at all times.
            if (unwind(operands.get(0), builder, new ArrayList<>())) {
                return true;
            }
        }
        return operands.stream().allMatch(operand -> collect(operand, builder, found));
    }

    private static boolean isUneven(Step step) {
        return step.kind().compareTo(Kind.SUBTRACT_FROM) > 0;
    }

    /** Adds the steps by which an expression is made from the clock, and says whether it is made of nothing else. */
    private static boolean unwind(RexNode expression, RexBuilder builder, List<Step> steps) {
        if (!(expression instanceof RexCall call) || !isMillis(call)) {
            return false;
        } else if (call.getOperator().equals(ClockFunctions.NOW)) {
            return true;
        }
        List<RexNode> operands = call.getOperands();
        List<RexNode> withClock =
                operands.stream().filter(ClockComparison::readsClock).toList();
        if (withClock.size() != 1 || !addStep(call, readsClock(operands.get(0)), builder, steps)) {
            return false;
        }
        return unwind(withClock.get(0), builder, steps);
    }

    private static boolean addStep(RexCall call, boolean clockFirst, RexBuilder builder, List<Step> steps) {
        RexNode first = call.getOperands().get(0);
        RexNode other = clockFirst ? call.getOperands().get(call.getOperands().size() - 1) : first;
        boolean months =
                SqlTypeName.YEAR_INTERVAL_TYPES.contains(other.getType().getSqlTypeName());
        return switch (call.getKind()) {
            case PLUS, MINUS -> {
                Kind kind = call.isA(SqlKind.PLUS)
                        ? (months ? Kind.ADD_MONTHS : Kind.ADD)
                        : months ? Kind.SUBTRACT_MONTHS : clockFirst ? Kind.SUBTRACT : Kind.SUBTRACT_FROM;
                yield (months || isMillis(other)) && steps.add(new Step(kind, millis(other, builder)));
            }
            case DIVIDE ->
                clockFirst && SqlTypeUtil.isIntType(call.getType()) && steps.add(new Step(Kind.DIVIDE, other));
            case FLOOR ->
                other instanceof RexLiteral flag
                        && flag.getValue() instanceof TimeUnitRange unit
                        && EVEN_UNITS.contains(unit)
                        && steps.add(by(Kind.ROUND_DOWN, unit.startUnit, builder));
            case CAST ->
                SqlTypeUtil.isDate(call.getType())
                        ? SqlTypeUtil.isDatetime(first.getType())
                                && steps.add(by(Kind.ROUND_DOWN, TimeUnit.DAY, builder))
                        : SqlTypeUtil.isInterval(call.getType()) == SqlTypeUtil.isInterval(first.getType())
                                && (SqlTypeUtil.isTimestamp(call.getType()) || !SqlTypeUtil.isDate(first.getType()));
            default ->
                switch (call.getOperator().getName()) {
                    case "UNIX_MILLIS", "TIMESTAMP_MILLIS" -> true;
                    case "UNIX_SECONDS" -> steps.add(by(Kind.DIVIDE, TimeUnit.SECOND, builder));
                    default -> false;
                };
        };
    }

    private static Step by(Kind kind, TimeUnit unit, RexBuilder builder) {
        return new Step(kind, builder.makeBigintLiteral(unit.multiplier));
    }

    private static boolean isMillis(RexNode value) {
        RelDataType type = value.getType();
        return SqlTypeUtil.isTimestamp(type)
                || SqlTypeUtil.isDate(type)
                || SqlTypeUtil.isIntType(type)
                || SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName());
    }

    private static RexNode millis(RexNode value, RexBuilder builder) {
        RelDataType timestamp = builder.makeCall(ClockFunctions.NOW).getType();
        return SqlTypeUtil.isDate(value.getType()) ? builder.makeAbstractCast(timestamp, value, false) : value;
    }
}
