package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates arithmetic on numbers: in {@code long}, {@code double} or {@code BigDecimal}, as the types require. */
record Arithmetic(Translator translator) {
    /** One operator, as a template for each way of computing. */
    private record Forms(String stem, String whole, String floating, String exact) {}

    /** A number as a {@code BigDecimal} of its own scale. */
    static Value decimal(Translator translator, RexNode node) {
        Type type = Translator.type(node);
        return translator.value(
                node,
                type.kind() == Type.Kind.DECIMAL
                        ? type
                        : type.isInteger()
                                ? Type.decimal(19, 0)
                                : Type.decimal(2 * Types.MAX_DIGITS, Types.MAX_DIGITS));
    }

    Optional<Value> translate(RexCall call) {
        if (!SqlTypeUtil.isNumeric(call.getType())
                || !call.getOperands().stream().allMatch(Arithmetic::isNumberOrNull)) {
            return Optional.empty();
        }
        Forms forms = forms(call);
        return forms == null ? Optional.empty() : Optional.of(compute(call, forms));
    }

    private static boolean isNumberOrNull(RexNode node) {
        return SqlTypeUtil.isNumeric(node.getType()) || SqlTypeUtil.isNull(node.getType());
    }

    private @Nullable Forms forms(RexCall call) {
        return switch (call.getKind()) {
            case PLUS, CHECKED_PLUS -> new Forms("sum", "Integers.add(%s, %s)", "%s + %s", "%s.add(%s)");
            case MINUS, CHECKED_MINUS ->
                new Forms("difference", "Integers.subtract(%s, %s)", "%s - %s", "%s.subtract(%s)");
            case TIMES, CHECKED_TIMES ->
                new Forms("product", "Integers.multiply(%s, %s)", "%s * %s", "%s.multiply(%s)");
            case DIVIDE, CHECKED_DIVIDE ->
                new Forms("quotient", "Integers.divide(%s, %s)", "Doubles.divide(%s, %s)", exactQuotient(call));
            case MOD ->
                new Forms(
                        "remainder",
                        "Integers.remainder(%s, %s)",
                        "Doubles.remainder(%s, %s)",
                        "Decimals.remainder(%s, %s)");
            case MINUS_PREFIX, CHECKED_MINUS_PREFIX ->
                new Forms("negated", "Integers.negate(%s)", "-%s", "%s.negate()");
            case PLUS_PREFIX -> new Forms("number", "%s", "%s", "%s");
            case FLOOR -> new Forms("floor", "%s", "Math.floor(%s)", "Decimals.round(%s, 0L, RoundingMode.FLOOR)");
            case CEIL -> new Forms("ceiling", "%s", "Math.ceil(%s)", "Decimals.round(%s, 0L, RoundingMode.CEILING)");
            default ->
                switch (call.getOperator().getName()) {
                    case "ABS" -> new Forms("absolute", "Integers.abs(%s)", "Math.abs(%s)", "%s.abs()");
                    case "SIGN" ->
                        new Forms(
                                "sign",
                                "(long) Long.signum(%s)",
                                "Math.signum(%s)",
                                "BigDecimal.valueOf((long) %s.signum())");
                    case "ROUND" -> rounding(call, "RoundingMode.HALF_UP");
                    case "TRUNCATE", "TRUNC" -> rounding(call, "RoundingMode.DOWN");
                    default -> null;
                };
        };
    }

    private String exactQuotient(RexCall call) {
        Type type = Translator.type(call);
        return type.kind() == Type.Kind.DECIMAL && !call.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER)
                ? "Decimals.divide(%s, %s, " + translator.owner().constant("type", "Type", type) + ")"
                : "Decimals.divideWhole(%s, %s)";
    }

    private static Forms rounding(RexCall call, String mode) {
        String rest = (call.getOperands().size() == 1 ? "0L" : "%s") + ", " + mode + ")";
        return new Forms("rounded", "", "Doubles.round(%s, " + rest, "Decimals.round(%s, " + rest);
    }

    private Value compute(RexCall call, Forms forms) {
        Type type = Translator.type(call);
        boolean rounds = forms.whole().isEmpty();
        List<RexNode> numbers = rounds ? call.getOperands().subList(0, 1) : call.getOperands();
        List<Type> types = numbers.stream().map(Translator::type).toList();
        boolean floating = type.isFloatingPoint() || types.stream().anyMatch(Type::isFloatingPoint);
        boolean whole = !floating
                && !rounds
                && type.isInteger()
                && types.stream().noneMatch(operand -> operand.kind() == Type.Kind.DECIMAL);
        List<Value> operands = new ArrayList<>();
        for (RexNode number : numbers) {
            operands.add(
                    floating || whole
                            ? translator.value(number, floating ? Type.DOUBLE : Type.BIGINT)
                            : decimal(translator, number));
        }
        if (numbers.size() < call.getOperands().size()) {
            operands.add(translator.value(call.getOperands().get(1), Type.BIGINT));
        }
        Value[] values = operands.toArray(Value[]::new);
        MethodBody method = translator.method();
        Converter converter = new Converter(translator);
        if (whole) {
            return method.strict(forms.stem(), type, Converter.narrowed(forms.whole(), type), values);
        } else if (floating) {
            return converter.convert(method.strict(forms.stem(), Type.DOUBLE, forms.floating(), values), type);
        }
        Type exact = type.kind() == Type.Kind.DECIMAL ? type : Type.decimal(Types.MAX_DIGITS, 0);
        return converter.convert(
                method.strict(forms.stem(), exact, converter.fitted(forms.exact(), exact), values), type);
    }
}
