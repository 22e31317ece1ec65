package io.felucca.planner.subquery;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Moves the subqueries out of a join's condition. An inner join's go to a filter above it. In an outer join, one that
 * reads a single side is computed on that side, and one that reads both makes the join a {@link Lateral}.
 */
final class SubqueriesInOn {
    private final Join join;
    private final Predicate<RexNode> deterministic;
    private final RexBuilder builder;
    private final int leftWidth;

    SubqueriesInOn(Join join, Predicate<RexNode> deterministic) {
        this.join = join;
        this.deterministic = deterministic;
        this.builder = join.getCluster().getRexBuilder();
        this.leftWidth = Rexes.width(join.getLeft());
    }

    RelNode moveOut() {
        RexNode condition = join.getCondition();
        if (join.getJoinType() == JoinRelType.INNER) {
            return Rexes.filter(
                    Nodes.join(join.getLeft(), join.getRight(), List.of(), JoinRelType.INNER), List.of(condition));
        }
        List<RexCall> onLeft = new ArrayList<>();
        List<RexCall> onRight = new ArrayList<>();
        for (RexCall call : Parts.subqueries(condition)) {
            boolean ofNeither = Rexes.columnsOf(call).isEmpty();
            if (ofNeither ? prefersLeft() : Rexes.isOver(call, 0, leftWidth)) {
                onLeft.add(call);
            } else if (ofNeither || Rexes.isOver(call, leftWidth, Rexes.width(join))) {
                onRight.add(call);
            } else {
                return asLateral();
            }
        }
        return computedOnSides(onLeft, onRight);
    }

    /** A subquery that reads a stream must not make a table that is looked up into a stream. */
    private boolean prefersLeft() {
        return StreamProperties.readsStream(join.getLeft()) || !StreamProperties.readsStream(join.getRight());
    }

    private RelNode computedOnSides(List<RexCall> onLeft, List<RexCall> onRight) {
        RelNode left = Rexes.append(join.getLeft(), List.copyOf(onLeft));
        RelNode right = Rexes.append(
                join.getRight(),
                onRight.stream()
                        .map(call -> Rexes.renumber(call, column -> column - leftWidth))
                        .toList());
        int width = Rexes.width(join);
        List<RexCall> calls = Nodes.concat(onLeft, onRight);
        Map<RexCall, RexNode> columns = new HashMap<>();
        for (int i = 0; i < calls.size(); i++) {
            columns.put(calls.get(i), new RexInputRef(width + i, calls.get(i).getType()));
        }
        // The calls are numbered after the join's own columns, and then those of the left side move in between.
        IntUnaryOperator place = column -> {
            if (column >= width) {
                return column < width + onLeft.size() ? column - width + leftWidth : column;
            }
            return column < leftWidth ? column : column + onLeft.size();
        };
        RexNode condition = Rexes.renumber(Parts.replace(join.getCondition(), columns), place);
        return Rexes.select(
                Nodes.join(left, right, List.of(condition), join.getJoinType()),
                IntStream.range(0, width).map(place).boxed().toList());
    }

    private RelNode asLateral() {
        boolean fromRight = join.getJoinType() == JoinRelType.RIGHT;
        RelNode outer = join.getInput(fromRight ? 1 : 0);
        RelNode lateral = new Lateral(outer, arguments(fromRight), partners(fromRight), true);
        List<RexNode> refs = Rexes.refs(lateral);
        int split = fromRight ? Rexes.width(outer) : 0;
        RelNode rows = Nodes.projectAs(
                lateral, Nodes.concat(refs.subList(split, refs.size()), refs.subList(0, split)), join.getRowType());
        return join.getJoinType() == JoinRelType.FULL
                ? LogicalUnion.create(List.of(rows, unmatchedOnRight()), true)
                : rows;
    }

    /** The numbers in the join of the columns of one side that the condition reads. */
    private List<Integer> read(boolean ofRight) {
        return Rexes.columnsOf(join.getCondition()).asList().stream()
                .filter(column -> (column >= leftWidth) == ofRight)
                .toList();
    }

    private List<RexNode> arguments(boolean ofRight) {
        List<RexNode> refs = Rexes.refs(join.getInput(ofRight ? 1 : 0));
        return read(ofRight).stream()
                .map(column -> refs.get(ofRight ? column - leftWidth : column))
                .toList();
    }

    /** The rows of the other side that match a row of one side, whose columns are the outer values. */
    private RelNode partners(boolean ofRight) {
        RelNode other = join.getInput(ofRight ? 0 : 1);
        List<Integer> outer = read(ofRight);
        List<RexNode> pair = Nodes.inputRefs(join);
        RexNode condition = Rexes.substitute(
                join.getCondition(),
                column -> outer.contains(column)
                        ? OuterValue.of(outer.indexOf(column), pair.get(column).getType())
                        : Rexes.refs(other).get(ofRight ? column : column - leftWidth));
        return Rexes.filter(other, List.of(condition));
    }

    /** This reads both inputs a second time. */
    private RelNode unmatchedOnRight() {
        if (!isRepeatable(join)) {
            throw new FeluccaException(
                    SqlState.UNSUPPORTED,
                    "a FULL JOIN cannot have both a changing function, such as RAND(), and a subquery in ON that reads"
                            + " both of its sides");
        }
        RexNode exists = builder.makeCall(
                builder.makeLiteral(true).getType(),
                new Subquery(Subquery.Form.EXISTS, partners(true), SqlKind.EQUALS, 0),
                arguments(true));
        RelNode rows = Rexes.filter(join.getRight(), List.of(builder.makeCall(SqlStdOperatorTable.NOT, exists)));
        List<RexNode> nulls = Rexes.refs(join.getLeft()).stream()
                .<RexNode>map(column -> builder.makeNullLiteral(column.getType()))
                .toList();
        return Nodes.projectAs(rows, Nodes.concat(nulls, Rexes.refs(rows)), join.getRowType());
    }

    private boolean isRepeatable(RelNode rel) {
        return StreamProperties.expressions(rel).stream().allMatch(this::isRepeatable)
                && rel.getInputs().stream().allMatch(this::isRepeatable)
                && (!(rel instanceof Lateral lateral) || isRepeatable(lateral.body));
    }

    private boolean isRepeatable(RexNode expression) {
        return deterministic.test(expression)
                && Parts.subqueries(expression).stream()
                        .allMatch(call -> isRepeatable(Subquery.of(call).body)
                                && call.getOperands().stream().allMatch(this::isRepeatable));
    }
}
