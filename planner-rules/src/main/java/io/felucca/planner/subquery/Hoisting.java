package io.felucca.planner.subquery;

import io.felucca.planner.rel.ImpliedAggregate;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Takes a subquery's references to outer values out of it, where they can all go into the condition of a join or above
 * it. Under a GROUP BY or a LIMIT they must be equalities, whose inner sides become its keys.
 *
 * <pre>
 * Aggregate(MAX(v))                    on k = outer:   Aggregate(MAX(v) by k)
 *   Filter(k = outer AND v > 0)   =>                     Filter(v > 0)
 *     t                                                    t
 * </pre>
 */
final class Hoisting {
    /**
     * A subquery as the rows of a tree that has no outer values. The expressions are over those rows and outer values.
     *
     * @param conditions which rows belong to an outer row
     * @param columns the subquery's columns
     * @param having null, unless the subquery is an aggregate with no GROUP BY. At most one row then belongs to an outer
     *     row, and if none does, one of NULLs stands in. The subquery has that row if it passes these conditions.
     */
    record Hoisted(
            RelNode rel,
            List<RexNode> conditions,
            List<RexNode> columns,
            @Nullable List<RexNode> having) {}

    /** Conditions that sort rows into groups: the inner side of each equality, and the conditions over those. */
    private record Grouped(RelNode rows, List<Integer> keys, List<RexNode> conditions) {}

    private static final Set<SqlKind> NULL_IF_EMPTY = EnumSet.of(
            SqlKind.SUM,
            SqlKind.AVG,
            SqlKind.MIN,
            SqlKind.MAX,
            SqlKind.ARG_MIN,
            SqlKind.ARG_MAX,
            SqlKind.ANY_VALUE,
            SqlKind.STDDEV_POP,
            SqlKind.STDDEV_SAMP,
            SqlKind.VAR_POP,
            SqlKind.VAR_SAMP,
            SqlKind.COVAR_POP,
            SqlKind.COVAR_SAMP,
            SqlKind.ARRAY_AGG,
            SqlKind.LISTAGG,
            SqlKind.STRING_AGG);

    private final RexBuilder builder;
    private final Predicate<RexNode> deterministic;
    private final List<RexNode> outerValues = new ArrayList<>();

    Hoisting(RexBuilder builder, Predicate<RexNode> deterministic, List<RexNode> arguments) {
        this.builder = builder;
        this.deterministic = deterministic;
        arguments.forEach(argument -> outerValues.add(OuterValue.of(outerValues.size(), argument.getType())));
    }

    /** The subquery hoisted, if it has a shape that can be. */
    Optional<Hoisted> hoist(RelNode rel) {
        if (rel instanceof Sort sort && !Nodes.limits(sort)) {
            return hoist(sort.getInput());
        } else if (!OuterValue.isIn(rel)) {
            return Optional.of(new Hoisted(rel, List.of(), Rexes.refs(rel), null));
        } else if (rel instanceof Filter filter) {
            return hoist(filter.getInput()).flatMap(input -> filter(input, filter.getCondition()));
        } else if (rel instanceof Project project) {
            return hoist(project.getInput()).flatMap(input -> project(input, project.getProjects()));
        } else if (rel instanceof LogicalJoin join && join.getJoinType() == JoinRelType.INNER) {
            return rows(join.getLeft())
                    .flatMap(left -> rows(join.getRight()).map(right -> cross(left, right)))
                    .flatMap(pairs -> filter(pairs, join.getCondition()));
        } else if (rel instanceof Aggregate aggregate && Aggregate.isSimple(aggregate)) {
            return rows(aggregate.getInput()).flatMap(this::group).flatMap(input -> aggregate(input, aggregate));
        } else if (rel instanceof Sort sort) {
            return rows(sort.getInput()).flatMap(this::group).map(input -> limit(input, sort));
        }
        return Optional.empty();
    }

    private Optional<Hoisted> rows(RelNode rel) {
        return hoist(rel).filter(hoisted -> hoisted.having() == null);
    }

    private Optional<Hoisted> filter(Hoisted input, RexNode condition) {
        List<RexNode> having = input.having();
        List<RexNode> stay = new ArrayList<>();
        List<RexNode> lifted = new ArrayList<>();
        for (RexNode written : Rexes.conjuncts(condition)) {
            RexNode conjunct = Rexes.substitute(written, input.columns()::get);
            (having != null || OuterValue.isIn(conjunct) ? lifted : stay).add(conjunct);
        }
        if (!lifted.stream().allMatch(this::canMove)) {
            return Optional.empty();
        }
        return Optional.of(
                having == null
                        ? new Hoisted(
                                Rexes.filter(input.rel(), stay),
                                Nodes.concat(input.conditions(), lifted),
                                input.columns(),
                                null)
                        : new Hoisted(input.rel(), input.conditions(), input.columns(), Nodes.concat(having, lifted)));
    }

    /** The columns are left to be computed after the join, and so only for rows that belong to an outer row. */
    private Optional<Hoisted> project(Hoisted input, List<RexNode> projects) {
        List<RexNode> columns = projects.stream()
                .map(each -> Rexes.substitute(each, input.columns()::get))
                .toList();
        return columns.stream().allMatch(this::canMove)
                ? Optional.of(new Hoisted(input.rel(), input.conditions(), columns, input.having()))
                : Optional.empty();
    }

    private boolean canMove(RexNode expression) {
        // Outer values vary as columns do, and not as the parameters that they look like.
        RexNode overColumns = OuterValue.substitute(
                expression,
                column -> builder.makeLiteral(true),
                argument -> new RexInputRef(argument, outerValues.get(argument).getType()));
        return !Parts.hasSubquery(expression)
                && !RexOver.containsOver(expression)
                && deterministic.test(expression)
                && deterministic.test(overColumns);
    }

    private Hoisted cross(Hoisted left, Hoisted right) {
        int width = Rexes.width(left.rel());
        UnaryOperator<List<RexNode>> shifted = all -> all.stream()
                .map(each -> Rexes.renumber(each, column -> width + column))
                .toList();
        return new Hoisted(
                Nodes.join(left.rel(), right.rel(), List.of(), JoinRelType.INNER),
                Nodes.concat(left.conditions(), shifted.apply(right.conditions())),
                Nodes.concat(left.columns(), shifted.apply(right.columns())),
                null);
    }

    /** The subquery's columns followed by the keys, if all the rows that belong to an outer row share their keys. */
    private Optional<Grouped> group(Hoisted input) {
        List<RexNode> columns = new ArrayList<>(input.columns());
        List<RexNode> conditions = new ArrayList<>();
        for (RexNode condition : input.conditions()) {
            if (Rexes.columnsOf(condition).isEmpty()) {
                conditions.add(condition);
                continue;
            }
            int side = innerSide(condition);
            if (side < 0) {
                return Optional.empty();
            }
            RexCall equality = (RexCall) condition;
            List<RexNode> sides = new ArrayList<>(equality.getOperands());
            columns.add(sides.set(
                    side, new RexInputRef(columns.size(), sides.get(side).getType())));
            conditions.add(equality.clone(equality.getType(), sides));
        }
        if (columns.stream().anyMatch(OuterValue::isIn)) {
            return Optional.empty();
        }
        RelNode rows = Rexes.project(input.rel(), columns, Collections.nCopies(columns.size(), "value"));
        return Optional.of(new Grouped(rows, Rexes.range(input.columns().size(), columns.size()), conditions));
    }

    /** Which side of an equality with outer values is over the rows alone, or -1 if the condition is no such thing. */
    private static int innerSide(RexNode condition) {
        if (condition instanceof RexCall call && (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))) {
            for (int side = 0; side < 2; side++) {
                RexNode inner = call.getOperands().get(side);
                RexNode outer = call.getOperands().get(1 - side);
                if (!OuterValue.isIn(inner) && Rexes.columnsOf(outer).isEmpty() && comparesExactly(inner, outer)) {
                    return side;
                }
            }
        }
        return -1;
    }

    /** Whether two different inner values cannot both equal an outer one, as two large integers can a DOUBLE. */
    private static boolean comparesExactly(RexNode inner, RexNode outer) {
        RelDataType a = inner.getType();
        RelDataType b = outer.getType();
        return (a.getSqlTypeName() == b.getSqlTypeName() && a.getComponentType() == null)
                || (SqlTypeUtil.isExactNumeric(a) && SqlTypeUtil.isExactNumeric(b))
                || (SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isCharacter(b));
    }

    private Optional<Hoisted> aggregate(Grouped input, Aggregate aggregate) {
        boolean total = aggregate.getGroupCount() == 0;
        if (total && !aggregate.getAggCallList().stream().allMatch(call -> counts(call) || isNullIfEmpty(call))) {
            return Optional.empty();
        }
        ImmutableBitSet keys = aggregate.getGroupSet().union(ImmutableBitSet.of(input.keys()));
        List<AggregateCall> calls = aggregate.getAggCallList().stream()
                .map(call -> call.adaptTo(input.rows(), call.getArgList(), call.filterArg, total, keys.isEmpty()))
                .toList();
        RelNode groups = total
                ? ImpliedAggregate.of(input.rows(), keys, calls)
                : aggregate.copy(aggregate.getTraitSet(), input.rows(), keys, null, calls);
        List<RexNode> refs = Rexes.refs(groups);
        List<RexNode> columns = new ArrayList<>(refs.subList(0, aggregate.getGroupCount()));
        for (int i = 0; i < calls.size(); i++) {
            RelDataType type = aggregate.getAggCallList().get(i).getType();
            RexNode result = refs.get(keys.cardinality() + i);
            columns.add(
                    total && counts(calls.get(i))
                            ? builder.makeCall(
                                    type, SqlStdOperatorTable.COALESCE, List.of(result, builder.makeZeroLiteral(type)))
                            : Rexes.cast(builder, result, type));
        }
        List<RexNode> conditions = input.conditions().stream()
                .map(each -> Rexes.renumber(each, keys::indexOf))
                .toList();
        return Optional.of(new Hoisted(groups, conditions, columns, total ? List.of() : null));
    }

    private static boolean counts(AggregateCall call) {
        return call.getAggregation().getKind() == SqlKind.COUNT;
    }

    private static boolean isNullIfEmpty(AggregateCall call) {
        return NULL_IF_EMPTY.contains(call.getAggregation().getKind());
    }

    private static Hoisted limit(Grouped input, Sort sort) {
        RelNode top = new TopK(input.rows(), TopK.Spec.of(input.keys(), sort));
        return new Hoisted(top, input.conditions(), Rexes.refs(top).subList(0, Rexes.width(sort)), null);
    }
}
