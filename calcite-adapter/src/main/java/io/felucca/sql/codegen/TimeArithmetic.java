package io.felucca.sql.codegen;

import io.felucca.api.Type;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates arithmetic on dates, times and intervals, and takes their fields. */
record TimeArithmetic(Translator translator) {
    Optional<Value> translate(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (operands.stream()
                .map(RexNode::getType)
                .noneMatch(t -> SqlTypeUtil.isDatetime(t) || SqlTypeUtil.isInterval(t))) {
            return Optional.empty();
        }
        Type type = Translator.type(call);
        return Optional.ofNullable(
                switch (call.getKind()) {
                    case PLUS, CHECKED_PLUS ->
                        isInterval(operands.get(1))
                                ? shift(operands.get(0), operands.get(1), "%s", type)
                                : shift(operands.get(1), operands.get(0), "%s", type);
                    case MINUS, CHECKED_MINUS ->
                        isInterval(operands.get(1))
                                ? shift(operands.get(0), operands.get(1), "Integers.negate(%s)", type)
                                : between(operands.get(1), operands.get(0), type);
                    case TIMES, CHECKED_TIMES ->
                        isInterval(operands.get(0))
                                ? scale(operands.get(0), operands.get(1), "multiply", "%s * %s")
                                : scale(operands.get(1), operands.get(0), "multiply", "%s * %s");
                    case DIVIDE, CHECKED_DIVIDE ->
                        scale(operands.get(0), operands.get(1), "divide", "Doubles.divide(%s, %s)");
                    case MINUS_PREFIX, CHECKED_MINUS_PREFIX ->
                        strict("negated", type, "Integers.negate(%s)", translator.value(operands.get(0)));
                    case EXTRACT -> extract(operands.get(0), operands.get(1));
                    case FLOOR, CEIL -> operands.size() == 2 ? round(call, operands.get(0), operands.get(1)) : null;
                    default -> null;
                });
    }

    private static boolean isInterval(RexNode node) {
        return SqlTypeUtil.isInterval(node.getType());
    }

    private Value strict(String stem, Type type, String template, Value... operands) {
        return translator.method().strict(stem, type, template, operands);
    }

    /** A point in time as milliseconds: since midnight for a TIME, else since the epoch. */
    private Value millis(RexNode node) {
        return translator.value(node, Translator.type(node).kind() == Type.Kind.TIME ? Type.TIME : Type.TIMESTAMP);
    }

    private @Nullable Value shift(RexNode start, RexNode interval, String amount, Type type) {
        if (!isInterval(interval)) {
            return null;
        } else if (isInterval(start)) {
            String sum = Converter.narrowed("Integers.add(%s, " + amount + ")", type);
            return strict("sum", type, sum, translator.value(start), translator.value(interval));
        }
        boolean months = Translator.type(interval).kind() == Type.Kind.INTERVAL_MONTHS;
        String template;
        if (type.kind() == Type.Kind.TIME) {
            template = months ? "%s" : "Datetimes.timeOfDay(%s + Datetimes.timeOfDay(" + amount + "))";
        } else if (months) {
            template = "Datetimes.addMonths(%s, " + amount + ")";
        } else {
            // A DATE moves by the interval's whole days.
            String days = type.kind() == Type.Kind.DATE ? " / Datetimes.DAY * Datetimes.DAY" : "";
            template = "Datetimes.addMillis(%s, " + amount + days + ")";
        }
        Type computed = type.kind() == Type.Kind.TIME ? type : Type.TIMESTAMP;
        return new Converter(translator)
                .convert(strict("shifted", computed, template, millis(start), translator.value(interval)), type);
    }

    private @Nullable Value between(RexNode from, RexNode to, Type type) {
        return switch (type.kind()) {
            case INTERVAL_MONTHS -> strict("months", type, "Datetimes.monthsBetween(%s, %s)", millis(from), millis(to));
            case INTERVAL_MILLIS -> strict("elapsed", type, "%s - %s", millis(to), millis(from));
            default -> null;
        };
    }

    private @Nullable Value scale(RexNode interval, RexNode factor, String whole, String floating) {
        if (!isInterval(interval) || !SqlTypeUtil.isNumeric(factor.getType())) {
            return null;
        }
        Type type = Translator.type(interval);
        boolean isWhole = Translator.type(factor).isInteger();
        String template = isWhole ? "Integers." + whole + "(%s, %s)" : "Doubles.toLong(" + floating + ")";
        return strict(
                "scaled",
                type,
                Converter.narrowed(template, type),
                translator.value(interval),
                translator.value(factor, isWhole ? Type.BIGINT : Type.DOUBLE));
    }

    private static @Nullable TimeUnitRange unit(RexNode flag) {
        return flag instanceof RexLiteral literal && literal.getValue() instanceof TimeUnitRange unit ? unit : null;
    }

    private @Nullable Value extract(RexNode flag, RexNode source) {
        TimeUnitRange unit = unit(flag);
        if (unit == null || !SqlTypeUtil.isDatetime(source.getType())) {
            return null;
        }
        String template = switch (unit) {
            case YEAR -> "(long) Datetimes.date(%s).getYear()";
            case QUARTER -> "(Datetimes.date(%s).getMonthValue() + 2L) / 3";
            case MONTH -> "(long) Datetimes.date(%s).getMonthValue()";
            case DAY -> "(long) Datetimes.date(%s).getDayOfMonth()";
            case DOY -> "(long) Datetimes.date(%s).getDayOfYear()";
            case DOW -> "Datetimes.dayOfWeek(%s)";
            case HOUR -> "Datetimes.timeOfDay(%s) / 3600000";
            case MINUTE -> "Datetimes.timeOfDay(%s) / 60000 %% 60";
            case SECOND -> "Datetimes.timeOfDay(%s) / 1000 %% 60";
            case MILLISECOND -> "Datetimes.timeOfDay(%s) %% 60000";
            case EPOCH -> "Math.floorDiv(%s, 1000L)";
            default -> null;
        };
        return template == null ? null : strict("field", Type.BIGINT, template, millis(source));
    }

    private @Nullable Value round(RexCall call, RexNode source, RexNode flag) {
        TimeUnitRange unit = unit(flag);
        if (unit == null || Translator.type(source).kind() != Type.Kind.TIMESTAMP) {
            return null;
        }
        return switch (unit) {
            case DAY, HOUR, MINUTE, SECOND, MILLISECOND -> {
                long length = unit.startUnit.multiplier.longValueExact();
                String template = call.isA(SqlKind.FLOOR)
                        ? "Datetimes.floor(%s, " + length + "L)"
                        : "Timestamps.inRange(-Datetimes.floor(-%s, " + length + "L))";
                yield strict("rounded", Type.TIMESTAMP, template, millis(source));
            }
            default -> null;
        };
    }
}
