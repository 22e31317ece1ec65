package io.felucca.sql.continuous;

import io.felucca.api.Type;
import io.felucca.runtime.aggregate.Accumulators;
import io.felucca.sql.codegen.GeneratedCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The parts of a generated {@link Accumulators} class, and the layout of a group's state. */
final class AccumulatorSource {
    /** What a row that meets one condition does to its group. */
    record Updates(List<String> add, List<String> remove) {}

    private final Set<String> fields = new LinkedHashSet<>();
    private final Set<String> reads = new LinkedHashSet<>();
    private final Map<String, Updates> updates = new LinkedHashMap<>();
    private final List<String> merges = new ArrayList<>();
    private final List<String> countMerges = new ArrayList<>(List.of("state[at] += other[otherAt];"));
    private final List<String> newTallies = new ArrayList<>();
    private final List<String> computes = new ArrayList<>();
    private final List<String> stores = new ArrayList<>();
    private final List<String> writes = new ArrayList<>();
    private final List<Object> constants = new ArrayList<>();
    private int longs = Accumulators.HEADER;
    private int objects;
    private int results;
    private int nullFlags;

    /** Sets aside consecutive longs in each group, and returns the first's offset. */
    int allocate(int count) {
        longs += count;
        return longs - count;
    }

    /** Sets aside a tally in each group, and returns its offset. */
    int allocateTally(String constructor) {
        newTallies.add("case " + newTallies.size() + ": return " + constructor + ";");
        return newTallies.size() - 1;
    }

    String constant(Type type) {
        constants.add(type);
        return "(Type) constants[" + (constants.size() - 1) + "]";
    }

    /** An input column's value in the present row, as a long or an object. */
    String value(int column, Type type) {
        fields.add("private " + (type.isPrimitive() ? "long" : "Object") + "[] values" + column + ";");
        reads.add("values" + column + " = in.column(" + column + ")." + (type.isPrimitive() ? "longs" : "objects")
                + "();");
        return "values" + column + "[row]";
    }

    /** An input column's value in the present row as a Java object, or null. */
    String boxedValue(int column) {
        fields.add("private Column column" + column + ";");
        reads.add("column" + column + " = in.column(" + column + ");");
        return "column" + column + ".get(row)";
    }

    String isPresent(int column, Type type) {
        if (!type.isPrimitive()) {
            return value(column, type) + " != null";
        }
        fields.add("private boolean[] nulls" + column + ";");
        reads.add("nulls" + column + " = in.column(" + column + ").nulls();");
        return "(nulls" + column + " == null || !nulls" + column + "[row])";
    }

    /** Adds statements for a row that meets a condition, which is empty for every row. */
    void update(String condition, String add, String remove) {
        Updates block = updates.computeIfAbsent(condition, absent -> new Updates(new ArrayList<>(), new ArrayList<>()));
        block.add().add(add);
        block.remove().add(remove);
    }

    /** Adds a statement of {@code merge}, which still sees both groups' own counts. */
    void merge(String statement) {
        merges.add(statement);
    }

    void mergeCount(int offset) {
        countMerges.add("state[at + " + offset + "] += other[otherAt + " + offset + "];");
    }

    /** Adds the next result: a long that is NULL when {@code isNull}. */
    void primitiveResult(String value, String isNull) {
        int number = results++;
        int bit = number % 64;
        if (bit == 0 || nullFlags == 0) {
            nullFlags = allocate(1);
        }
        String slot = "state[at + " + allocate(1) + "]";
        String flags = "state[at + " + nullFlags + "]";
        String mask = "(1L << " + bit + ")";
        computes.add("boolean null" + number + " = " + isNull + ";");
        computes.add("long result" + number + " = null" + number + " ? 0 : " + value + ";");
        stores.add("differs |= " + slot + " ^ result" + number + ";");
        stores.add(slot + " = result" + number + ";");
        if (isNull.equals("false")) {
            writes.add("out" + number + ".setLong(row, " + slot + ");");
            return;
        }
        stores.add("if (null" + number + " != ((" + flags + " & " + mask + ") != 0)) { " + flags + " ^= " + mask
                + "; differs = 1; }");
        writes.add("if ((" + flags + " & " + mask + ") != 0) out" + number + ".setNull(row); else out" + number
                + ".setLong(row, " + slot + ");");
    }

    /** Adds the next result: a Java object, or null. */
    void objectResult(String value) {
        int number = results++;
        if (number % 64 == 0) {
            nullFlags = 0;
        }
        String slot = "results[group * OBJECTS + " + objects++ + "]";
        computes.add("Object result" + number + " = " + value + ";");
        stores.add("if (!Objects.equals(" + slot + ", result" + number + ")) { " + slot + " = result" + number
                + "; differs = 1; }");
        writes.add("out" + number + ".set(row, " + slot + ");");
    }

    GeneratedCode<Accumulators> finish() {
        List<String> outputs = new ArrayList<>();
        for (int i = 0; i < results; i++) {
            fields.add("private Column out" + i + ";");
            outputs.add("out" + i + " = out.column(out.width() - " + (results - i) + ");");
        }
        List<String> locals =
                List.of("long[] state = longs;", "int at = group * LONGS;", "int tallyAt = group * TALLIES;");
        List<String> otherLocals = List.of(
                "long[] other = longsOf(from);",
                "Tally[] otherTallies = talliesOf(from);",
                "int otherAt = fromGroup * LONGS;",
                "int otherTallyAt = fromGroup * TALLIES;");
        String source =
                "import io.felucca.api.Type;\nimport io.felucca.runtime.aggregate.*;\nimport java.util.Objects;\n\n"
                        + "private static final int LONGS = " + longs + ";\n"
                        + "private static final int TALLIES = " + newTallies.size() + ";\n"
                        + "private static final int OBJECTS = " + objects + ";\n"
                        + "private final Object[] constants;\n"
                        + String.join("\n", fields) + "\n"
                        + method(
                                "public Generated(Object[] constants, Bindings bindings)",
                                List.of(List.of("super(LONGS, TALLIES, OBJECTS);", "this.constants = constants;")))
                        + method("public void read(Batch in)", List.of(List.copyOf(reads)))
                        + method(
                                "public void add(int group, int row)",
                                List.of(locals, List.of("state[at]++;"), blocks(true)))
                        + method(
                                "public void remove(int group, int row)",
                                List.of(locals, List.of("state[at]--;"), blocks(false)))
                        + method(
                                "public void merge(int group, Accumulators from, int fromGroup)",
                                List.of(locals, otherLocals, merges, countMerges))
                        + method(
                                "public boolean refresh(int group)",
                                List.of(
                                        locals,
                                        computes,
                                        List.of("long differs = 0;"),
                                        stores,
                                        List.of("return differs != 0;")))
                        + method("public void writeTo(Batch out)", List.of(outputs))
                        + method("public void write(int group, int row)", List.of(locals, writes))
                        + method(
                                "protected Tally newTally(int place)",
                                List.of(
                                        List.of("switch (place) {"),
                                        newTallies,
                                        List.of("default: throw new IllegalArgumentException();", "}")));
        return new GeneratedCode<>(Accumulators.class, source, constants);
    }

    private List<String> blocks(boolean adding) {
        List<String> lines = new ArrayList<>();
        updates.forEach((condition, block) -> {
            List<String> statements = adding ? block.add() : block.remove();
            if (condition.isEmpty()) {
                lines.addAll(statements);
            } else {
                lines.add("if (" + condition + ") {");
                statements.forEach(statement -> lines.add("    " + statement));
                lines.add("}");
            }
        });
        return lines;
    }

    private static String method(String signature, List<List<String>> parts) {
        StringBuilder text = new StringBuilder("\n" + signature + " {\n");
        parts.stream()
                .flatMap(List::stream)
                .filter(line -> !line.isBlank())
                .forEach(line -> text.append("    ").append(line).append('\n'));
        return text.append("}\n").toString();
    }
}
