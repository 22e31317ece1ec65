package io.felucca.sql.codegen;

import io.felucca.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Translates three-valued logic, and the operators that evaluate only the operands they need. */
record Logic(Translator translator) {
    Optional<Value> translate(RexCall call) {
        return Optional.ofNullable(
                switch (call.getKind()) {
                    case AND -> connective(call, "and", false);
                    case OR -> connective(call, "or", true);
                    case NOT ->
                        translator
                                .method()
                                .strict(
                                        "not",
                                        Type.BOOLEAN,
                                        "!%s",
                                        truth(call.getOperands().get(0)));
                    case IS_NULL ->
                        test(translator.value(call.getOperands().get(0)).isNull());
                    case IS_NOT_NULL ->
                        test("!" + translator.value(call.getOperands().get(0)).isNull());
                    case IS_TRUE -> test(truth(call.getOperands().get(0)).isTrue());
                    case IS_NOT_TRUE ->
                        test("!" + truth(call.getOperands().get(0)).isTrue());
                    case IS_FALSE -> test(truth(call.getOperands().get(0)).isFalse());
                    case IS_NOT_FALSE ->
                        test("!" + truth(call.getOperands().get(0)).isFalse());
                    case CASE -> choose(call);
                    case COALESCE -> coalesce(call);
                    default -> null;
                });
    }

    private Value truth(RexNode node) {
        return translator.value(node, Type.BOOLEAN);
    }

    private Value test(String expression) {
        return translator.method().notNull("is", Type.BOOLEAN, expression);
    }

    /** AND or OR: the first operand that is {@code decisive} is the result, and the rest are not evaluated. */
    private Value connective(RexCall call, String stem, boolean decisive) {
        MethodBody method = translator.method();
        String result =
                method.notNull(stem, Type.BOOLEAN, String.valueOf(decisive)).code();
        String unknown = result + "Null";
        method.line("boolean " + unknown + " = false;");
        method.open(result + ":");
        List<String> nulls = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            Value value = truth(operand);
            method.line("if (" + (decisive ? value.isTrue() : value.isFalse()) + ") break " + result + ";");
            if (value.nullable()) {
                nulls.add(value.isNull());
            }
        }
        method.line(result + " = " + !decisive + ";");
        if (!nulls.isEmpty()) {
            method.line(unknown + " = " + String.join(" || ", nulls) + ";");
        }
        method.close();
        return new Value(Type.BOOLEAN, result, nulls.isEmpty() ? Value.NEVER : unknown);
    }

    private Value choose(RexCall call) {
        MethodBody method = translator.method();
        List<RexNode> operands = call.getOperands();
        Value result = method.variable("choice", Translator.type(call));
        method.open(result.code() + ":");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            method.open("if (" + truth(operands.get(i)).isTrue() + ")");
            method.assign(result, translator.value(operands.get(i + 1), result.type()));
            method.line("break " + result.code() + ";");
            method.close();
        }
        method.assign(result, translator.value(operands.get(operands.size() - 1), result.type()));
        method.close();
        return result;
    }

    private Value coalesce(RexCall call) {
        MethodBody method = translator.method();
        Value result = method.variable("first", Translator.type(call));
        for (RexNode operand : call.getOperands()) {
            method.open("if (" + result.isNull() + ")");
            method.assign(result, translator.value(operand, result.type()));
            method.close();
        }
        return result;
    }
}
