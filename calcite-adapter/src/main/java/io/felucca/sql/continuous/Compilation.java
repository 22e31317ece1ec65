package io.felucca.sql.continuous;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.flow.Plan;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.report.Limit;
import io.felucca.session.Relation;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.calcite.rel.RelNode;

/** A runtime plan as it is being put together: its nodes, its inputs and its generated code. */
final class Compilation {
    private final List<Plan.Node> nodes = new ArrayList<>();
    private final List<Relation> streams = new ArrayList<>();
    private final List<Relation> tables = new ArrayList<>();
    private final StringJoiner code = new StringJoiner("\n").setEmptyValue("// This plan needs no generated code.");

    /** While the tables of a lookup are compiled, the stream that looks them up. */
    private int lookedUpBy = Plan.TableInput.AT_ONCE;

    static List<Type> types(RelNode rel) {
        return Field.types(Types.fields(rel.getRowType()));
    }

    /** Adds the nodes for a tree, and returns the number of the last. */
    int compile(RelNode rel) {
        return Objects.requireNonNull(Lowerings.of(rel)).compile(rel, this);
    }

    /** Compiles tables whose commits must keep their place among the rows that look them up. */
    int compileLookedUp(RelNode lookedUp, RelNode rows) {
        lookedUpBy = number(streams, StreamProperties.find(rows, StreamScan.class).get(0).stream());
        int node = compile(lookedUp);
        lookedUpBy = Plan.TableInput.AT_ONCE;
        return node;
    }

    int add(OperatorSpec spec, Integer... inputs) {
        return add(new Plan.Operation(spec, List.of(inputs)));
    }

    int addStream(Relation stream, List<Integer> columns, List<Type> types) {
        return add(new Plan.StreamInput(number(streams, stream), columns, types));
    }

    int addTable(Relation table, List<Integer> columns, List<Type> types) {
        return add(new Plan.TableInput(number(tables, table), columns, types, lookedUpBy));
    }

    private int add(Plan.Node node) {
        nodes.add(node);
        return nodes.size() - 1;
    }

    private static int number(List<Relation> known, Relation relation) {
        if (!known.contains(relation)) {
            known.add(relation);
        }
        return known.indexOf(relation);
    }

    /** Compiles generated source, and keeps it for EXPLAIN CODE. */
    <T> Code<T> keep(GeneratedCode<T> generated) {
        code.add("// " + generated.type().getSimpleName()).add(generated.source());
        return generated.compiled();
    }

    Plan plan(Limit limit) {
        return new Plan(List.copyOf(nodes), streams.size(), limit);
    }

    List<Relation> streams() {
        return List.copyOf(streams);
    }

    List<Relation> tables() {
        return List.copyOf(tables);
    }

    String code() {
        return code.toString();
    }
}
