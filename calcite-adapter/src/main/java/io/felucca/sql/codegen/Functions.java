package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.planner.function.OnlyRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates the common functions on floating-point numbers, text and arrays. */
record Functions(Translator translator) {
    /** A function as Java, for operands of these types. */
    private record Form(String template, Type result, List<Type> parameters) {}

    /** The functions on arrays, which take and give boxed elements. */
    private enum OnArrays implements BoxedFunction {
        CONSTRUCT,
        /** An index outside the array gives NULL. */
        ELEMENT;

        @Override
        public @Nullable Object call(@Nullable Object[] arguments) {
            if (this == CONSTRUCT) {
                return Collections.unmodifiableList(Arrays.asList(arguments));
            }
            return arguments[0] instanceof List<?> list
                            && arguments[1] instanceof Long at
                            && at >= 1
                            && at <= list.size()
                    ? list.get(at.intValue() - 1)
                    : null;
        }
    }

    Optional<Value> translate(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (call.getOperator() instanceof SqlLikeOperator like && call.isA(SqlKind.LIKE)) {
            return Optional.of(like(like, operands));
        } else if (call.isA(SqlKind.TRIM) && SqlTypeUtil.isCharacter(call.getType())) {
            return Optional.of(trim(operands));
        } else if (call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR)) {
            return Optional.of(array(call));
        } else if (call.getOperator().equals(OnlyRow.INSTANCE)) {
            return Optional.of(apply(new Form("Integers.isOnlyRow(%s)", Type.BOOLEAN, List.of(Type.BIGINT)), operands));
        } else if (!operands.isEmpty() && SqlTypeUtil.isArray(operands.get(0).getType())) {
            return onArray(call);
        }
        Form form = form(call.getOperator().getName(), operands.size());
        if (form == null || form.parameters().size() != operands.size()) {
            return Optional.empty();
        }
        for (int i = 0; i < operands.size(); i++) {
            RelDataType given = operands.get(i).getType();
            boolean wantsText = form.parameters().get(i).equals(Type.VARCHAR);
            if (!SqlTypeUtil.isNull(given)
                    && !(wantsText ? SqlTypeUtil.isCharacter(given) : SqlTypeUtil.isNumeric(given))) {
                return Optional.empty();
            }
        }
        return Optional.of(apply(form, operands));
    }

    private @Nullable Form form(String name, int arity) {
        Type text = Type.VARCHAR;
        Type whole = Type.BIGINT;
        return switch (name) {
            case "EXP", "SQRT", "CBRT", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN" ->
                maths("Math." + name.toLowerCase(Locale.ROOT) + "(%s)", 1);
            case "DEGREES" -> maths("Math.toDegrees(%s)", 1);
            case "RADIANS" -> maths("Math.toRadians(%s)", 1);
            case "LN" -> maths("Doubles.ln(%s)", 1);
            case "LOG10" -> maths("Doubles.log10(%s)", 1);
            case "LOG2" -> maths("Doubles.log(2.0, %s)", 1);
            case "LOG" -> maths("Doubles.log(%s, %s)", 2);
            case "POWER", "POW" -> maths("Doubles.power(%s, %s)", 2);
            case "ATAN2" -> maths("Doubles.atan2(%s, %s)", 2);
            case "||" -> growing("concat", text, text);
            case "REPEAT" -> growing("repeat", text, whole);
            case "LPAD", "RPAD" ->
                arity == 2
                        ? growing(name.equals("LPAD") ? "padLeft" : "padRight", text, whole)
                        : growing(name.equals("LPAD") ? "padLeft" : "padRight", text, whole, text);
            case "OVERLAY" ->
                arity == 3
                        ? new Form(
                                "Strings.overlay(%1$s, %2$s, %3$s, Strings.length(%2$s))",
                                text, List.of(text, text, whole))
                        : new Form("Strings.overlay(%s, %s, %s, %s)", text, List.of(text, text, whole, whole));
            case "UPPER" -> new Form("Strings.upper(%s)", text, List.of(text));
            case "LOWER" -> new Form("Strings.lower(%s)", text, List.of(text));
            case "CHAR_LENGTH", "CHARACTER_LENGTH", "LENGTH" ->
                new Form("Strings.length(%s)", Type.INTEGER, List.of(text));
            case "SUBSTRING" ->
                arity == 2
                        ? new Form("Strings.substring(%s, %s)", text, List.of(text, whole))
                        : new Form("Strings.substring(%s, %s, %s)", text, List.of(text, whole, whole));
            case "LEFT" -> new Form("Strings.left(%s, %s)", text, List.of(text, whole));
            case "RIGHT" -> new Form("Strings.right(%s, %s)", text, List.of(text, whole));
            case "POSITION" ->
                arity == 2
                        ? new Form("Strings.position(%s, %s, 1L)", Type.INTEGER, List.of(text, text))
                        : new Form("Strings.position(%s, %s, %s)", Type.INTEGER, List.of(text, text, whole));
            case "REPLACE" -> growing("replace", text, text, text);
            default -> null;
        };
    }

    /** A method of {@link TextGrowth}. */
    private Form growing(String method, Type... parameters) {
        String growth = translator
                .owner()
                .finalField("TextGrowth", "growth", "new TextGrowth(bindings.environment().maxValueBytes())");
        String arguments = String.join(", ", Collections.nCopies(parameters.length, "%s"));
        return new Form(growth + "." + method + "(" + arguments + ")", Type.VARCHAR, List.of(parameters));
    }

    private static Form maths(String template, int arity) {
        return new Form(template, Type.DOUBLE, Collections.nCopies(arity, Type.DOUBLE));
    }

    private Value apply(Form form, List<RexNode> operands) {
        Value[] values = new Value[operands.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = translator.value(operands.get(i), form.parameters().get(i));
        }
        String stem = form.result().equals(Type.VARCHAR) ? "text" : "value";
        return translator.method().strict(stem, form.result(), form.template(), values);
    }

    private Value like(SqlLikeOperator like, List<RexNode> operands) {
        ClassSource owner = translator.owner();
        String matcher =
                owner.finalField("LikeMatcher", owner.name("like"), "new LikeMatcher(" + !like.isCaseSensitive() + ")");
        String template = (like.isNegated() ? "!" : "")
                + matcher
                + (operands.size() == 2 ? ".matches(%s, %s)" : ".matches(%s, %s, %s)");
        return apply(new Form(template, Type.BOOLEAN, Collections.nCopies(operands.size(), Type.VARCHAR)), operands);
    }

    private Value trim(List<RexNode> operands) {
        SqlTrimFunction.Flag ends = ((RexLiteral) operands.get(0)).getValueAs(SqlTrimFunction.Flag.class);
        String template = "Strings.trim(%2$s, %1$s, " + (ends != SqlTrimFunction.Flag.TRAILING) + ", "
                + (ends != SqlTrimFunction.Flag.LEADING) + ")";
        return apply(new Form(template, Type.VARCHAR, List.of(Type.VARCHAR, Type.VARCHAR)), operands.subList(1, 3));
    }

    private Value array(RexCall call) {
        Type type = Translator.type(call);
        Type element = Objects.requireNonNull(type.element());
        List<Object> constants = new ArrayList<>();
        call.getOperands().forEach(operand -> Literals.fold(operand, element).ifPresent(constants::add));
        if (constants.size() == call.getOperands().size()) {
            return Value.notNull(
                    type, translator.owner().constant("array", "Object", Collections.unmodifiableList(constants)));
        }
        List<Value> elements = new ArrayList<>();
        call.getOperands().forEach(operand -> elements.add(translator.value(operand, element)));
        return translator.invoke("array", OnArrays.CONSTRUCT, type, elements);
    }

    private Optional<Value> onArray(RexCall call) {
        RexNode array = call.getOperands().get(0);
        if (call.getOperator().equals(SqlStdOperatorTable.CARDINALITY)) {
            return Optional.of(translator
                    .method()
                    .strict("size", Type.INTEGER, "(long) ((List) %s).size()", translator.value(array)));
        } else if (call.getOperator().equals(SqlStdOperatorTable.ITEM)) {
            Type element = Objects.requireNonNull(Translator.type(array).element());
            List<Value> arguments = List.of(
                    translator.value(array), translator.value(call.getOperands().get(1), Type.BIGINT));
            return Optional.of(translator.invoke("element", OnArrays.ELEMENT, element, arguments));
        }
        return Optional.empty();
    }
}
