package io.felucca.sql.codegen;

import io.felucca.api.Type;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The statements of a method that is being written. */
final class MethodBody {
    /** The operands in one method. This keeps it under the 8,000 bytes past which the JIT leaves a method alone. */
    private static final int BUDGET = 90;

    private final ClassSource owner;
    private final String signature;
    private final boolean loops;
    private final Set<String> hoisted = new LinkedHashSet<>();
    private final StringBuilder statements = new StringBuilder();
    private int depth = 1;
    private int spent;

    /** Starts a method, which {@code loops} if it runs over all the rows of a batch. */
    MethodBody(ClassSource owner, String signature, boolean loops) {
        this.owner = owner;
        this.signature = signature;
        this.loops = loops;
    }

    boolean loops() {
        return loops;
    }

    void spend(int operands) {
        spent += operands;
    }

    boolean isFull() {
        return spent >= BUDGET;
    }

    /** Declares a variable at the top of the method, once however often it is asked for. */
    String hoist(String javaType, String name, String value) {
        hoisted.add(javaType + " " + name + " = " + value + ";");
        return name;
    }

    void line(String statement) {
        statements.append("    ".repeat(depth)).append(statement).append('\n');
    }

    /** Starts a block, such as that of {@code if (x)}. */
    void open(String head) {
        line(head + " {");
        depth++;
    }

    void close() {
        depth--;
        line("}");
    }

    /** Ends a block and starts the one that goes with it, such as an {@code else}. */
    void reopen(String head) {
        depth--;
        open("} " + head);
    }

    /** Declares a variable that starts as NULL. */
    Value variable(String stem, Type type) {
        String name = owner.name(stem);
        line(Value.javaType(type) + " " + name + " = " + Value.placeholder(type) + ";");
        line("boolean " + name + "Null = true;");
        return new Value(type, name, name + "Null");
    }

    void assign(Value variable, Value value) {
        line(variable.code() + " = " + value.code() + ";");
        if (variable.nullable()) {
            line(variable.isNull() + " = " + value.isNull() + ";");
        }
    }

    /** Declares a variable that is never NULL. */
    Value notNull(String stem, Type type, String expression) {
        String name = owner.name(stem);
        line(Value.javaType(type) + " " + name + " = " + expression + ";");
        return Value.notNull(type, name);
    }

    /**
     * Declares a variable that is NULL if any operand is.
     *
     * @param template the expression otherwise, with {@code %s} for each operand
     */
    Value strict(String stem, Type type, String template, Value... operands) {
        String expression =
                template.formatted(Arrays.stream(operands).map(Value::code).toArray());
        List<String> nulls = Arrays.stream(operands)
                .filter(Value::nullable)
                .map(Value::isNull)
                .distinct()
                .toList();
        if (nulls.isEmpty()) {
            return notNull(stem, type, expression);
        }
        String name = owner.name(stem);
        line("boolean " + name + "Null = " + String.join(" || ", nulls) + ";");
        line(Value.javaType(type) + " " + name + " = " + name + "Null ? " + Value.placeholder(type) + " : " + expression
                + ";");
        return new Value(type, name, name + "Null");
    }

    String text() {
        StringBuilder text = new StringBuilder(signature).append(" {\n");
        hoisted.forEach(line -> text.append("    ").append(line).append('\n'));
        return text.append(statements).append("}\n").toString();
    }
}
