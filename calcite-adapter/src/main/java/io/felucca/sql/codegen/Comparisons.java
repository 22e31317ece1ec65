package io.felucca.sql.codegen;

import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.sql.scalar.Casts;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates comparisons, which are made in a type that holds both sides. */
record Comparisons(Translator translator) {
    private static final int DIGITS_OF_A_DOUBLE = 15;

    Optional<Value> translate(RexCall call) {
        if (call.getOperator().equals(Normalizer.IN_SET)) {
            return Optional.of(member(call.getOperands()));
        } else if (call.getOperator() instanceof SqlQuantifyOperator quantifier) {
            return Optional.of(quantified(
                    quantifier, call.getOperands().get(0), call.getOperands().get(1)));
        }
        return Optional.ofNullable(
                switch (call.getKind()) {
                    case EQUALS -> compare(call, "equal", "==");
                    case NOT_EQUALS -> compare(call, "unequal", "!=");
                    case LESS_THAN -> compare(call, "less", "<");
                    case LESS_THAN_OR_EQUAL -> compare(call, "atMost", "<=");
                    case GREATER_THAN -> compare(call, "greater", ">");
                    case GREATER_THAN_OR_EQUAL -> compare(call, "atLeast", ">=");
                    case IS_NOT_DISTINCT_FROM -> same(call, "");
                    case IS_DISTINCT_FROM -> same(call, "!");
                    default -> null;
                });
    }

    private Value compare(RexCall call, String stem, String operator) {
        Value[] sides = sides(call);
        return translator.method().strict(stem, Type.BOOLEAN, template(sides[0].type(), operator), sides);
    }

    private Value same(RexCall call, String negation) {
        Value[] sides = sides(call);
        String equal = template(sides[0].type(), "==").formatted(sides[0].code(), sides[1].code());
        String test = sides[0].nullable() || sides[1].nullable()
                ? "%1$s || %2$s ? %1$s == %2$s : %3$s".formatted(sides[0].isNull(), sides[1].isNull(), equal)
                : equal;
        return translator.method().notNull("same", Type.BOOLEAN, negation + "(" + test + ")");
    }

    private Value[] sides(RexCall call) {
        RexNode left = Widening.strip(call.getOperands().get(0));
        RexNode right = Widening.strip(call.getOperands().get(1));
        Type type = comparesAsDoubles(left, right) || comparesAsDoubles(right, left)
                ? Type.DOUBLE
                : Casts.common(Translator.type(left), Translator.type(right));
        if (type.kind() == Type.Kind.DECIMAL) {
            // compareTo needs no common scale.
            return new Value[] {Arithmetic.decimal(translator, left), Arithmetic.decimal(translator, right)};
        }
        return new Value[] {translator.value(left, type), translator.value(right, type)};
    }

    /** A whole number and a short decimal, as in {@code quantity > 2.5}, are in the same order once both are doubles. */
    private static boolean comparesAsDoubles(RexNode whole, RexNode decimal) {
        return Translator.type(whole).isInteger()
                && Literals.fold(decimal, Translator.type(decimal)).orElse(null) instanceof BigDecimal constant
                && constant.precision() <= DIGITS_OF_A_DOUBLE;
    }

    private static String template(Type type, String operator) {
        boolean equality = operator.equals("==") || operator.equals("!=");
        String negation = operator.equals("!=") ? "!" : "";
        return switch (type.kind()) {
            case REAL, DOUBLE ->
                switch (operator) {
                    case "<" -> "Doubles.less(%s, %s)";
                    case ">=" -> "!Doubles.less(%s, %s)";
                    case ">" -> "Doubles.less(%2$s, %1$s)";
                    case "<=" -> "!Doubles.less(%2$s, %1$s)";
                    default -> negation + "Doubles.equal(%s, %s)";
                };
            case BOOLEAN -> "Boolean.compare(%s, %s) " + operator + " 0";
            case DECIMAL -> "%s.compareTo(%s) " + operator + " 0";
            case VARCHAR, VARBINARY, ARRAY, ABSTRACT -> {
                if (!equality) {
                    requireOrder(type);
                }
                yield equality ? negation + "%s.equals(%s)" : "Ordering.compare(%s, %s) " + operator + " 0";
            }
            default -> "%s " + operator + " %s";
        };
    }

    private Value quantified(SqlQuantifyOperator quantifier, RexNode value, RexNode array) {
        Type element = Objects.requireNonNull(Translator.type(array).element());
        Type type = SqlTypeUtil.isNull(value.getType()) ? element : Casts.common(Translator.type(value), element);
        if (!SqlKind.BINARY_EQUALITY.contains(quantifier.comparisonKind)) {
            requireOrder(type);
        }
        return translator.invoke(
                "quantified",
                new ArrayComparison(quantifier.comparisonKind, quantifier.getKind() == SqlKind.ALL, element, type),
                Type.BOOLEAN,
                List.of(translator.value(value, type), translator.value(array)));
    }

    private static void requireOrder(Type type) {
        if (type.kind() == Type.Kind.ABSTRACT) {
            throw new FeluccaException(SqlState.BAD_SQL, "values of type " + type + " have no order");
        }
    }

    private Value member(List<RexNode> operands) {
        Type type =
                operands.stream().map(Translator::type).reduce(Casts::common).orElseThrow();
        Column members = new Column(type, operands.size() - 1);
        for (int i = 1; i < operands.size(); i++) {
            members.set(i - 1, Literals.fold(operands.get(i), type).orElseThrow());
        }
        Value sought = translator.value(operands.get(0), type);
        String test;
        if (type.isPrimitive()) {
            Arrays.sort(members.longs());
            String sorted = translator.owner().constant("members", "long[]", members.longs());
            test = "Arrays.binarySearch(" + sorted + ", " + sought.encoded() + ") >= 0";
        } else {
            Set<@Nullable Object> set = new HashSet<>(Arrays.asList(members.objects()));
            test = translator.owner().constant("members", "Set", set) + ".contains(%s)";
        }
        return translator.method().strict("member", Type.BOOLEAN, test, sought);
    }
}
