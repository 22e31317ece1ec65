package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.planner.function.Routines;
import io.felucca.sql.codegen.ExpressionCost;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The plan for one node of Calcite's tree: an operator, and a filter and projection on it that are not compiled yet, so
 * that what comes above can join them in one loop. Expressions given to it are over the node's fields.
 *
 * @param conditions over the source's columns
 * @param columns for each field of the node that is needed, its expression over the source's columns
 */
record Draft(RexBuilder builder, Operator source, List<RexNode> conditions, Map<Integer, RexNode> columns) {
    /** A node whose given fields are an operator's columns, from column {@code first} on. */
    static Draft of(RexBuilder builder, Operator source, int first, Iterable<Integer> fields) {
        Map<Integer, Integer> positions = new HashMap<>();
        fields.forEach(field -> positions.put(field, first + positions.size()));
        return of(builder, source, positions);
    }

    /** A node whose fields are an operator's columns, at the given positions. */
    static Draft of(RexBuilder builder, Operator source, Map<Integer, Integer> positions) {
        List<Type> types = source.types();
        Map<Integer, RexNode> columns = new TreeMap<>();
        positions.forEach((field, at) -> columns.put(field, new RexInputRef(at, Types.toCalcite(types.get(at), true))));
        return new Draft(builder, source, List.of(), columns);
    }

    /** An operator with one row: the values of expressions that use no column. */
    static Operator constants(RexBuilder builder, List<RexNode> expressions) {
        return of(builder, ValuesOperator.ONE_ROW, Map.of()).build(expressions);
    }

    static Type type(RexNode expression) {
        return Types.fromCalcite(expression.getType());
    }

    static List<Type> types(List<RexNode> expressions) {
        return expressions.stream().map(Draft::type).toList();
    }

    static ImmutableBitSet used(List<RexNode> expressions) {
        return RelOptUtil.InputFinder.bits(expressions, null);
    }

    static RelDataType rowType(Operator operator) {
        return Types.toCalcite(operator.fields());
    }

    /** The expression with something else in place of each column. */
    static RexNode substitute(RexNode expression, IntFunction<@Nullable RexNode> columns) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                RexNode replacement = Objects.requireNonNull(columns.apply(column.getIndex()));
                // Only Calcite's own type says in what unit an interval is counted.
                return replacement instanceof RexInputRef moved && SqlTypeUtil.isInterval(column.getType())
                        ? new RexInputRef(moved.getIndex(), column.getType())
                        : replacement;
            }
        });
    }

    /** A reference to each of some fields. */
    List<RexNode> refs(Iterable<Integer> fields) {
        List<RexNode> refs = new ArrayList<>();
        fields.forEach(field -> refs.add(new RexInputRef(
                field, Objects.requireNonNull(columns.get(field)).getType())));
        return refs;
    }

    Draft filter(List<RexNode> more) {
        if (more.isEmpty()) {
            return this;
        }
        Draft base = used(more).asList().stream().allMatch(this::isColumn) ? this : compiled();
        List<RexNode> all = new ArrayList<>(base.conditions);
        more.forEach(condition -> all.add(substitute(condition, base.columns::get)));
        return new Draft(builder, base.source, all, base.columns);
    }

    /** The node above this one, with these fields. */
    Draft project(Map<Integer, RexNode> fields) {
        Draft base = readyFor(List.copyOf(fields.values()));
        Map<Integer, RexNode> projected = new TreeMap<>();
        fields.forEach((field, expression) -> projected.put(field, substitute(expression, base.columns::get)));
        return new Draft(builder, base.source, base.conditions, projected);
    }

    /** An operator that yields these expressions. */
    Operator build(List<RexNode> expressions) {
        Draft base = readyFor(expressions);
        return base.compile(expressions.stream()
                .map(expression -> substitute(expression, base.columns::get))
                .toList());
    }

    /** This draft if the expressions can be merged into it with nothing computed twice, else its compiled form. */
    private Draft readyFor(List<RexNode> expressions) {
        Set<Integer> taken = new HashSet<>();
        for (RexNode expression : expressions) {
            for (int field : RelOptUtil.InputFinder.bits(expression)) {
                if (!isColumn(field) && !(expression instanceof RexInputRef && taken.add(field))) {
                    return compiled();
                }
            }
        }
        return this;
    }

    private boolean isColumn(int field) {
        return columns.get(field) instanceof RexInputRef;
    }

    private Draft compiled() {
        return of(builder, compile(List.copyOf(columns.values())), 0, columns.keySet());
    }

    private Operator compile(List<RexNode> projects) {
        List<String> names = source.names();
        Map<Integer, Integer> copied = new LinkedHashMap<>();
        List<Field> fields = new ArrayList<>();
        List<String> computed = new ArrayList<>();
        for (RexNode project : projects) {
            String text = ExpressionText.of(project, names);
            if (project instanceof RexInputRef column) {
                copied.put(fields.size(), column.getIndex());
            } else {
                computed.add(text);
            }
            fields.add(new Field(shortened(text), type(project), true));
        }
        if (conditions.isEmpty() && computed.isEmpty()) {
            List<Integer> picked = List.copyOf(copied.values());
            return picked.equals(Rows.first(names.size())) ? source : new ColumnsOperator(source, picked);
        }
        RexNode condition = conditions.isEmpty()
                ? null
                : conjunction(
                        builder,
                        conditions.stream().sorted(Routines.CHEAPEST_FIRST).toList());
        String filter = condition == null ? "" : "Filter " + ExpressionText.of(condition, names);
        String compute =
                computed.isEmpty() ? "" : (condition == null ? "Compute " : ", compute ") + String.join(", ", computed);
        return new CalculationOperator(
                source,
                Expressions.calculation(builder, rowType(source), condition, projects),
                fields,
                copied,
                ExpressionCost.suitsCores(
                        Stream.concat(conditions.stream(), projects.stream()).toList()),
                filter + compute);
    }

    /** AND of one condition or more, in their order. */
    static RexNode conjunction(RexBuilder builder, List<RexNode> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : builder.makeCall(SqlStdOperatorTable.AND, conditions);
    }

    /** Keeps a name from doubling at each level of a deep query. */
    private static String shortened(String text) {
        return text.length() > 60 ? text.substring(0, 57) + "..." : text;
    }
}
