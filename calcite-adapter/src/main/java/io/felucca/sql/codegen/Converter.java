package io.felucca.sql.codegen;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.sql.scalar.Casts;
import io.felucca.sql.types.Types;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates CAST, and the conversions that operators make of their operands. */
record Converter(Translator translator) {
    /** Makes any cast that has no faster form. */
    private record BoxedCast(Type from, Type to, boolean nullOnFailure) implements BoxedFunction, Serializable {
        @Override
        public @Nullable Object call(@Nullable Object[] arguments) {
            Object value = arguments[0];
            try {
                return value == null ? null : Casts.cast(value, from, to);
            } catch (FeluccaException e) {
                if (nullOnFailure) {
                    return null;
                }
                throw e;
            }
        }
    }

    /** Whether a value of one type serves as it is for the other. Only CAST cuts text or bytes to a length. */
    static boolean sameForm(Type from, Type to) {
        return from.equals(to)
                || (from.kind() == to.kind() && (to.kind() == Type.Kind.VARCHAR || to.kind() == Type.Kind.VARBINARY));
    }

    /** Wraps the expression for a {@code long} in the check that a type can hold it. */
    static String narrowed(String expression, Type type) {
        return switch (type.kind()) {
            case TINYINT -> "Integers.toTinyint(" + expression + ")";
            case SMALLINT -> "Integers.toSmallint(" + expression + ")";
            case INTEGER -> "Integers.toInteger(" + expression + ")";
            case INTERVAL_MONTHS -> "Datetimes.months(" + expression + ")";
            case TIMESTAMP -> "Timestamps.inRange(" + expression + ")";
            default -> expression;
        };
    }

    Optional<Value> translate(RexCall call) {
        if (call.isA(SqlKind.REINTERPRET)) {
            return Optional.of(translator.value(call.getOperands().get(0)).as(Translator.type(call)));
        } else if (call.isA(SqlKind.SAFE_CAST) && call.getOperands().size() == 1) {
            return Optional.of(boxed(translator.value(call.getOperands().get(0)), Translator.type(call), true));
        } else if (call.isA(SqlKind.CAST) && call.getOperands().size() == 1) {
            return Optional.of(cast(call.getOperands().get(0), call.getType()));
        }
        return Optional.empty();
    }

    Value convert(Value value, Type to) {
        Type from = value.type();
        boolean widens = (from.isInteger() && to.isInteger() && from.kind().compareTo(to.kind()) < 0)
                || (from.isFloatingPoint() && to.kind() == Type.Kind.DOUBLE)
                || (from.kind() == Type.Kind.TIMESTAMP && to.kind() == Type.Kind.BIGINT);
        if (widens || sameForm(from, to)) {
            return value.as(to);
        }
        translator.method().spend(1);
        String template = template(from, to);
        return template == null ? boxed(value, to, false) : translator.method().strict("cast", to, template, value);
    }

    /** Brings a decimal of any scale to a DECIMAL type. */
    String fitted(String expression, Type type) {
        return "Decimals.fit(" + expression + ", " + translator.owner().constant("type", "Type", type) + ")";
    }

    private Value cast(RexNode operand, RelDataType target) {
        Type from = Translator.type(operand);
        Type to = Types.fromCalcite(target);
        if (SqlTypeUtil.isInterval(operand.getType()) && SqlTypeUtil.isNumeric(target)) {
            Value units = translator
                    .method()
                    .strict("units", Type.BIGINT, "%s / " + unit(operand.getType()), translator.value(operand));
            return convert(units, to);
        } else if (SqlTypeUtil.isNumeric(operand.getType()) && SqlTypeUtil.isInterval(target)) {
            String template = narrowed("Integers.multiply(%s, " + unit(target) + ")", to);
            return translator.method().strict("interval", to, template, translator.value(operand, Type.BIGINT));
        }
        boolean mayCut = sameForm(from, to)
                && to.precision() != Type.UNLIMITED
                && (from.precision() == Type.UNLIMITED || from.precision() > to.precision());
        return mayCut ? boxed(translator.value(operand), to, false) : translator.value(operand, to);
    }

    /** The milliseconds or months in an interval type's last field. */
    private static String unit(RelDataType interval) {
        return interval.getSqlTypeName().getEndUnit().multiplier.longValueExact() + "L";
    }

    private @Nullable String template(Type from, Type to) {
        boolean fromDecimal = from.kind() == Type.Kind.DECIMAL;
        return switch (to.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT ->
                from.isInteger()
                        ? narrowed("%s", to)
                        : from.isFloatingPoint() ? narrowed("Doubles.toLong(%s)", to) : null;
            case DOUBLE -> from.isInteger() ? "(double) %s" : fromDecimal ? "%s.doubleValue()" : null;
            case REAL -> from.isInteger() || from.isFloatingPoint() ? "Doubles.toReal((double) %s)" : null;
            case DECIMAL ->
                from.isInteger() ? fitted("BigDecimal.valueOf(%s)", to) : fromDecimal ? fitted("%s", to) : null;
            case VARCHAR -> from.isInteger() && to.precision() == Type.UNLIMITED ? "Long.toString(%s)" : null;
            case TIMESTAMP ->
                from.isInteger() ? narrowed("%s", to) : from.kind() == Type.Kind.DATE ? "%s * Datetimes.DAY" : null;
            case DATE -> from.kind() == Type.Kind.TIMESTAMP ? "Datetimes.day(%s)" : null;
            case TIME -> from.kind() == Type.Kind.TIMESTAMP ? "Datetimes.timeOfDay(%s)" : null;
            default -> null;
        };
    }

    private Value boxed(Value value, Type to, boolean nullOnFailure) {
        return translator.invoke("converter", new BoxedCast(value.type(), to, nullOnFailure), to, List.of(value));
    }
}
