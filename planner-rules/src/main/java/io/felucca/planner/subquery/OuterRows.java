package io.felucca.planner.subquery;

import io.felucca.planner.function.OnlyRow;
import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** The rows that subqueries are asked about, as joins are added to them. Their own columns stay in front. */
final class OuterRows {
    private final Subqueries subqueries;
    private final RexBuilder builder;
    private final Map<RexCall, RexNode> computed = new HashMap<>();
    private RelNode rel;

    OuterRows(Subqueries subqueries, RelNode rel) {
        this.subqueries = subqueries;
        this.builder = rel.getCluster().getRexBuilder();
        this.rel = rel;
    }

    RelNode rel() {
        return rel;
    }

    Subqueries subqueries() {
        return subqueries;
    }

    /** An equal expression with no subquery, over the columns that this adds for it. */
    RexNode compute(RexNode expression) {
        for (RexCall call : Parts.subqueries(expression)) {
            if (!computed.containsKey(call)) {
                computed.put(
                        call,
                        Rexes.cast(builder, value(Subquery.of(call), operands(call), call.getType()), call.getType()));
            }
        }
        return Parts.replace(expression, computed);
    }

    /** Keeps the rows for which a condition is TRUE, by a semi or an anti join if it has such a shape. */
    void require(RexNode condition) {
        boolean negated = false;
        RexNode test = condition;
        for (; test.isA(SqlKind.NOT); negated = !negated) {
            test = ((RexCall) test).getOperands().get(0);
        }
        List<RexCall> calls = Parts.subqueries(condition);
        RexCall call = calls.get(0);
        Subquery subquery = Subquery.of(call);
        if (call.equals(test) && subquery.form != Subquery.Form.SCALAR) {
            requireMatch(subquery, operands(call), negated);
        } else if (calls.size() == 1 && needsOnlyRow(condition, call)) {
            requireOfOnlyRow(condition, call);
        } else {
            filter(compute(condition));
        }
    }

    private void filter(RexNode condition) {
        rel = Rexes.filter(rel, List.of(condition));
    }

    private void requireMatch(Subquery subquery, List<RexNode> operands, boolean negated) {
        Candidates rows = candidates(subquery, operands);
        if (rows.having() != null) {
            RexNode found = foundInTotal(subquery, operands, rows);
            filter(negated ? builder.makeCall(SqlStdOperatorTable.NOT, found) : found);
        } else if (negated) {
            join(SubqueryJoin.Kind.ANTI, rows, new Matching(subquery, operands, rows).withDoubts());
        } else {
            join(SubqueryJoin.Kind.SEMI, rows, List.of(new Matching(subquery, operands, rows).match()));
        }
    }

    /** Whether a condition is about a subquery that cannot have two rows, and fails if it has none. */
    private boolean needsOnlyRow(RexNode condition, RexCall call) {
        int place = Rexes.width(rel);
        RexNode test = Parts.replace(condition, Map.of(call, new RexInputRef(place, call.getType())));
        return Subquery.of(call).form == Subquery.Form.SCALAR
                && Subquery.of(call).hasOneRowAtMost()
                && subqueries.deterministic().test(test)
                && Strong.isNotTrue(test, ImmutableBitSet.of(place));
    }

    /** As a semi join, a new value of the subquery touches only the rows that it lets in or out. */
    private void requireOfOnlyRow(RexNode condition, RexCall call) {
        Candidates rows = candidates(Subquery.of(call), operands(call));
        RexNode value = rows.columns().get(0);
        List<RexNode> having = rows.having();
        int width = Rexes.width(rel);
        if (having != null
                && !Strong.isNull(
                        padded(value, width), ImmutableBitSet.range(width, width + Rexes.width(rows.rel())))) {
            RexNode scalar = Rexes.cast(builder, scalar(Subquery.of(call), rows, call.getType()), call.getType());
            filter(Parts.replace(condition, Map.of(call, scalar)));
            return;
        }
        List<RexNode> conjuncts = Nodes.concat(rows.conditions(), having == null ? List.of() : having);
        conjuncts.add(Parts.replace(condition, Map.of(call, value)));
        join(SubqueryJoin.Kind.SEMI, rows, List.of(Rexes.and(builder, conjuncts)));
    }

    private RexNode value(Subquery subquery, List<RexNode> operands, RelDataType type) {
        Candidates rows = candidates(subquery, operands);
        if (subquery.form == Subquery.Form.SCALAR) {
            return scalar(subquery, rows, type);
        } else if (rows.having() != null) {
            return foundInTotal(subquery, operands, rows);
        }
        join(SubqueryJoin.Kind.MARK, rows, new Matching(subquery, operands, rows).withDoubts());
        return lastColumn();
    }

    /** The check for a second row is part of the expression, so it is made only where the value is wanted. */
    private RexNode scalar(Subquery subquery, Candidates rows, RelDataType type) {
        Candidates only = joinOnlyRow(rows);
        RexNode value = only.columns().get(0);
        List<RexNode> having = only.having();
        if (having != null) {
            return when(having, value, builder.makeNullLiteral(type));
        } else if (subquery.hasOneRowAtMost()
                && rows.columns().get(0) instanceof RexInputRef column
                && column.getIndex() >= widthBefore(rows)) {
            return value;
        }
        return when(List.of(builder.makeCall(OnlyRow.INSTANCE, lastColumn())), value, builder.makeNullLiteral(type));
    }

    /** How many columns there were before a single join to these rows. */
    private int widthBefore(Candidates rows) {
        return Rexes.width(rel) - Rexes.width(rows.rel()) - 1;
    }

    /** EXISTS or SOME of an aggregate with no GROUP BY. */
    private RexNode foundInTotal(Subquery subquery, List<RexNode> operands, Candidates rows) {
        Candidates only = joinOnlyRow(rows);
        return when(
                Objects.requireNonNull(only.having()),
                new Matching(subquery, operands, only).comparison(),
                builder.makeLiteral(false));
    }

    /** Adds a single join, and returns the subquery with its expressions over the outcome. */
    Candidates joinOnlyRow(Candidates rows) {
        int width = Rexes.width(rel);
        join(SubqueryJoin.Kind.SINGLE, rows, List.of(Rexes.and(builder, rows.conditions())));
        UnaryOperator<List<RexNode>> padded =
                all -> all.stream().map(each -> padded(each, width)).toList();
        List<RexNode> having = rows.having();
        return new Candidates(
                rows.rel(),
                List.of(),
                padded.apply(rows.columns()),
                having == null ? null : padded.apply(having),
                rows.domain());
    }

    /** The expression, where the columns from some number on may be NULL. */
    RexNode padded(RexNode expression, int from) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return column.getIndex() < from
                        ? column
                        : new RexInputRef(column.getIndex(), nullable(column.getType()));
            }
        });
    }

    /** The value if the conditions are all TRUE, and else the other. */
    RexNode when(List<RexNode> conditions, RexNode value, RexNode otherwise) {
        return conditions.isEmpty()
                ? value
                : builder.makeCall(
                        nullable(value.getType()),
                        SqlStdOperatorTable.CASE,
                        List.of(Rexes.and(builder, conditions), value, otherwise));
    }

    private RelDataType nullable(RelDataType type) {
        return builder.getTypeFactory().createTypeWithNullability(type, true);
    }

    void join(SubqueryJoin.Kind kind, Candidates rows, List<RexNode> conditions) {
        rel = new SubqueryJoin(rel, rows.rel(), kind, conditions, rows.domain(), false);
    }

    private RexNode lastColumn() {
        return Rexes.refs(rel).get(Rexes.width(rel) - 1);
    }

    /** A call's operands, each as a column, so that it is computed once. */
    private List<RexNode> operands(RexCall call) {
        return asColumns(call.getOperands());
    }

    List<RexNode> asColumns(List<RexNode> expressions) {
        List<RexNode> values = expressions.stream().map(this::compute).toList();
        List<RexNode> added = new ArrayList<>();
        List<RexNode> columns = new ArrayList<>();
        for (RexNode value : values) {
            if (value instanceof RexInputRef) {
                columns.add(value);
            } else {
                columns.add(new RexInputRef(Rexes.width(rel) + added.size(), value.getType()));
                added.add(value);
            }
        }
        rel = Rexes.append(rel, added);
        return columns;
    }

    private Candidates candidates(Subquery subquery, List<RexNode> operands) {
        return candidates(subquery.body, operands.subList(subquery.compared, operands.size()));
    }

    /** Prepares a body, whose arguments are columns, for a join to the rows as they now are. */
    Candidates candidates(RelNode body, List<RexNode> arguments) {
        return new Hoisting(builder, subqueries.deterministic(), arguments)
                .hoist(body)
                .map(hoisted -> direct(hoisted, arguments))
                .orElseGet(() -> byDomain(body, arguments));
    }

    private Candidates direct(Hoisting.Hoisted hoisted, List<RexNode> arguments) {
        List<RexNode> inner = Nodes.refsFrom(Rexes.width(rel), hoisted.rel());
        UnaryOperator<List<RexNode>> joined = all -> all.stream()
                .map(each -> OuterValue.substitute(each, inner::get, arguments::get))
                .toList();
        List<RexNode> having = hoisted.having();
        return new Candidates(
                subqueries.remove(hoisted.rel()),
                joined.apply(hoisted.conditions()),
                joined.apply(hoisted.columns()),
                having == null ? null : joined.apply(having),
                List.of());
    }

    private Candidates byDomain(RelNode body, List<RexNode> arguments) {
        List<Integer> domain = numbers(arguments);
        RelNode values = new Domain(rel.getCluster(), Rexes.select(rel, domain).getRowType(), Map.of());
        RelNode rows = subqueries.remove(new Pushdown(values, Rexes.range(0, domain.size()), false).push(body));
        List<RexNode> inner = Nodes.refsFrom(Rexes.width(rel), rows);
        List<RexNode> conditions = new ArrayList<>();
        for (RexNode argument : arguments) {
            conditions.add(builder.makeCall(
                    SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                    argument,
                    inner.get(Rexes.width(body) + conditions.size())));
        }
        return new Candidates(rows, conditions, inner.subList(0, Rexes.width(body)), null, domain);
    }

    static List<Integer> numbers(List<RexNode> columns) {
        return columns.stream().map(column -> ((RexInputRef) column).getIndex()).toList();
    }
}
