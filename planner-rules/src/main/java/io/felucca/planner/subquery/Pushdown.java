package io.felucca.planner.subquery;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Makes a subquery give its rows for many outer rows at once, whatever its shape. The outer values are joined in where
 * they are first needed, and from there on every node keeps rows apart by them. This is the unnesting of Neumann and
 * Kemper. A subquery inside this one then refers only to columns of the node that holds it, and is removed in its turn.
 *
 * <pre>
 * Aggregate(SUM(v))              Aggregate(SUM(v) by outer)
 *   Filter(v < outer)      =>      Filter(v < outer)
 *     t                              Join(true)
 *                                      t
 *                                      source
 * </pre>
 *
 * Each tree that it gives has the columns of the original, and then those of the source.
 */
final class Pushdown {
    private final RelNode source;
    private final List<Integer> arguments;
    private final boolean pads;
    private final RexBuilder builder;

    /**
     * A pushdown.
     *
     * @param source a {@link Domain}; or the outer rows themselves, for a body that {@link #isLinear}
     * @param arguments the source's column for each outer value
     * @param pads whether to pad where a function gives no rows, for a body that {@link #canPad}
     */
    Pushdown(RelNode source, List<Integer> arguments, boolean pads) {
        this.source = source;
        this.arguments = arguments;
        this.pads = pads;
        this.builder = source.getCluster().getRexBuilder();
    }

    /** Whether a body only computes rows from its outer values, with no need to tell equal outer rows apart. */
    static boolean isLinear(RelNode body) {
        boolean rowByRow = body instanceof Filter
                || body instanceof FlatMap
                || (body instanceof Project project && !project.containsOver());
        return rowByRow ? isLinear(body.getInput(0)) : Nodes.isOneRow(body);
    }

    /** Whether a linear body has no rows only if its one function gives none, and shows that function's as they are. */
    static boolean canPad(RelNode body) {
        if (body instanceof Project project && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
            return canPad(project.getInput());
        }
        RelNode rel = body instanceof FlatMap ? body.getInput(0) : body;
        while (rel instanceof Project) {
            rel = rel.getInput(0);
        }
        return Nodes.isOneRow(rel);
    }

    RelNode push(RelNode rel) {
        if (rel instanceof Values values && Nodes.isOneRow(values)) {
            List<RexNode> row = new ArrayList<>();
            for (RexLiteral value : values.getTuples().get(0)) {
                row.add(Rexes.cast(
                        builder,
                        value,
                        rel.getRowType().getFieldList().get(row.size()).getType()));
            }
            return project(source, row, rel, Rexes.refs(source));
        } else if (!OuterValue.isIn(rel) && !isLinear(rel)) {
            return Nodes.join(rel, source, List.of(), JoinRelType.INNER);
        } else if (rel instanceof LogicalJoin join) {
            return join(join);
        } else if (rel instanceof SetOp) {
            return rel.copy(
                    rel.getTraitSet(), rel.getInputs().stream().map(this::push).toList());
        } else if (rel.getInputs().size() == 1) {
            return above(rel, push(rel.getInput(0)));
        }
        throw unsupported();
    }

    private RelNode above(RelNode rel, RelNode input) {
        if (rel instanceof Filter filter) {
            return Rexes.filter(input, List.of(bind(filter.getCondition(), input)));
        } else if (rel instanceof Project project) {
            List<RexNode> values = project.getProjects().stream()
                    .map(each -> partitioned(bind(each, input), input))
                    .toList();
            return project(input, values, rel, carried(input));
        } else if (rel instanceof Aggregate aggregate) {
            return aggregate(aggregate, input);
        } else if (rel instanceof Sort sort) {
            return Nodes.limits(sort) ? new TopK(input, TopK.Spec.of(carriedColumns(input), sort)) : input;
        } else if (rel instanceof FlatMap flatMap) {
            return carriedLast(new FlatMap(input, flatMap.call(), pads), Rexes.width(rel.getInput(0)));
        } else if (rel instanceof Lateral lateral) {
            List<RexNode> bound =
                    lateral.arguments.stream().map(each -> bind(each, input)).toList();
            return carriedLast(new Lateral(input, bound, lateral.body, lateral.pads), Rexes.width(rel.getInput(0)));
        }
        throw unsupported();
    }

    private static FeluccaException unsupported() {
        return new FeluccaException(
                SqlState.UNSUPPORTED,
                "a window, a sample or a pattern cannot be taken over rows that depend on a column of an outer query."
                        + " Take it first, and compare with that column afterwards.");
    }

    /** An expression of the original, over the pushed input. */
    private RexNode bind(RexNode expression, RelNode input) {
        List<RexNode> carried = carried(input);
        return OuterValue.substitute(
                expression, Rexes.refs(input)::get, argument -> carried.get(arguments.get(argument)));
    }

    private List<RexNode> carried(RelNode pushed) {
        return Rexes.refs(pushed).subList(Rexes.width(pushed) - Rexes.width(source), Rexes.width(pushed));
    }

    private List<Integer> carriedColumns(RelNode pushed) {
        return Rexes.range(Rexes.width(pushed) - Rexes.width(source), Rexes.width(pushed));
    }

    /** Moves the source's columns from some place to the end. */
    private RelNode carriedLast(RelNode rel, int from) {
        int to = from + Rexes.width(source);
        List<Integer> others = Nodes.concat(Rexes.range(0, from), Rexes.range(to, Rexes.width(rel)));
        return Rexes.select(rel, Nodes.concat(others, Rexes.range(from, to)));
    }

    private RelNode project(RelNode input, List<RexNode> values, RelNode original, List<RexNode> carried) {
        List<String> names = Nodes.concat(
                original.getRowType().getFieldNames(), source.getRowType().getFieldNames());
        return Rexes.project(input, Nodes.concat(values, carried), names);
    }

    /** Values and the source's columns, each cast back to its type. */
    private RelNode projectAs(RelNode input, List<RexNode> values, RelNode original, List<RexNode> carried) {
        RelDataType rowType = builder.getTypeFactory()
                .builder()
                .addAll(original.getRowType().getFieldList())
                .addAll(source.getRowType().getFieldList())
                .uniquify()
                .build();
        return Nodes.projectAs(input, Nodes.concat(values, carried), rowType);
    }

    private RexNode partitioned(RexNode expression, RelNode input) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexWindow visitWindow(RexWindow window) {
                return builder.makeWindow(
                        Nodes.concat(carried(input), window.partitionKeys),
                        window.orderKeys,
                        window.getLowerBound(),
                        window.getUpperBound(),
                        window.isRows(),
                        window.getExclude());
            }
        });
    }

    private RelNode aggregate(Aggregate aggregate, RelNode input) {
        GroupsByOuterValues groups = new GroupsByOuterValues(aggregate, input, source);
        return projectAs(groups.rel(), groups.columns(), aggregate, groups.outerValues());
    }

    /** A side needs the source if it has outer values, or if its rows can appear with no partner to bring them. */
    private RelNode join(LogicalJoin join) {
        JoinRelType type = join.getJoinType();
        boolean onRight = OuterValue.isIn(join.getRight()) || type.generatesNullsOnLeft();
        boolean onLeft = OuterValue.isIn(join.getLeft()) || type.generatesNullsOnRight() || !onRight;
        RelNode left = onLeft ? push(join.getLeft()) : join.getLeft();
        RelNode right = onRight ? push(join.getRight()) : join.getRight();
        int leftWidth = Rexes.width(left);
        List<Integer> own = Nodes.concat(
                Rexes.range(0, Rexes.width(join.getLeft())),
                Rexes.range(leftWidth, leftWidth + Rexes.width(join.getRight())));
        List<Integer> lefts = onLeft ? carriedColumns(left) : List.of();
        List<Integer> rights = onRight
                ? carriedColumns(right).stream()
                        .map(column -> leftWidth + column)
                        .toList()
                : List.of();

        List<RexNode> pair = Nodes.concat(Rexes.refs(left), Nodes.refsFrom(leftWidth, right));
        List<RexNode> conditions = new ArrayList<>();
        for (int i = 0; i < Math.min(lefts.size(), rights.size()); i++) {
            conditions.add(builder.makeCall(
                    SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, pair.get(lefts.get(i)), pair.get(rights.get(i))));
        }
        conditions.add(OuterValue.substitute(
                join.getCondition(),
                column -> pair.get(own.get(column)),
                argument -> pair.get((onLeft ? lefts : rights).get(arguments.get(argument)))));
        RelNode joined = Nodes.join(left, right, conditions, type);

        List<RexNode> refs = Rexes.refs(joined);
        List<RexNode> carried = new ArrayList<>();
        for (int i = 0; i < Rexes.width(source); i++) {
            carried.add(
                    type == JoinRelType.FULL
                            ? builder.makeCall(
                                    refs.get(lefts.get(i)).getType(),
                                    SqlStdOperatorTable.COALESCE,
                                    List.of(refs.get(lefts.get(i)), refs.get(rights.get(i))))
                            : refs.get((onLeft && type != JoinRelType.RIGHT ? lefts : rights).get(i)));
        }
        return projectAs(joined, own.stream().map(refs::get).toList(), join, carried);
    }
}
