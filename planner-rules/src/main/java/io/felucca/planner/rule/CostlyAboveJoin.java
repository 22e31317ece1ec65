package io.felucca.planner.rule;

import io.felucca.planner.function.Routines;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.StreamProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * An inner join on plain columns is a cheap filter too, so it goes before the costly calls on its stream's rows. A row
 * with several partners costs no more for that, since equal calls are made once.
 *
 * <pre>
 * Join(c.camera = d.camera)           FlatMap(FACES(frame))
 *   FlatMap(FACES(frame))       =>      Join(c.camera = d.camera)
 *     c                                   c
 *   d                                     d
 * </pre>
 */
final class CostlyAboveJoin extends Rewrite<Join> {
    private final Predicate<RexNode> deterministic;

    CostlyAboveJoin(Predicate<RexNode> deterministic) {
        super(Join.class, "CostlyAboveJoin");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Join join, RelBuilder builder) {
        if (!(join instanceof LookupJoin || join instanceof LogicalJoin)
                || join.getJoinType() != JoinRelType.INNER
                || join.getCondition().isAlwaysTrue()
                || !Rexes.conjuncts(join.getCondition()).stream().allMatch(CostlyAboveJoin::comparesColumns)) {
            return null;
        }
        for (int side = 0; side < 2; side++) {
            RelNode input = join.getInput(side).stripped();
            int offset = side == 0 ? 0 : Rexes.width(join.getLeft());
            ImmutableBitSet keys = Rexes.columnsOf(join.getCondition())
                    .intersect(ImmutableBitSet.range(offset, offset + Rexes.width(input)))
                    .shift(-offset);
            if (StreamProperties.readsStream(input) && passesCostlyCall(input, keys)) {
                return lift(new Side(join, side, offset, input));
            }
        }
        return null;
    }

    /** Such a condition cannot fail on the rows that a filter no longer keeps from it. */
    private static boolean comparesColumns(RexNode condition) {
        return condition instanceof RexCall call
                && call.isA(SqlKind.BINARY_COMPARISON)
                && call.getOperands().stream().allMatch(CostlyAboveJoin::isColumn);
    }

    private static boolean isColumn(RexNode operand) {
        return operand instanceof RexInputRef
                || (operand instanceof RexCall cast
                        && cast.isA(SqlKind.CAST)
                        && cast.getOperands().get(0) instanceof RexInputRef
                        && RexUtil.isLosslessCast(cast));
    }

    /** Whether some columns of a node come unchanged from below a costly call, through nodes that can be lifted. */
    private boolean passesCostlyCall(RelNode node, ImmutableBitSet columns) {
        List<RexNode> expressions = SlowCalls.expressions(node);
        if (!(node instanceof Filter || node instanceof Project || node instanceof FlatMap)
                || !expressions.stream().allMatch(deterministic)) {
            return false;
        }
        ImmutableBitSet.Builder below = ImmutableBitSet.builder();
        for (int column : columns) {
            int source = source(node, column);
            if (source < 0) {
                return false;
            }
            below.set(source);
        }
        return expressions.stream().anyMatch(Routines::isCostly)
                || passesCostlyCall(node.getInput(0).stripped(), below.build());
    }

    /** The input column that a node's column is, or -1. */
    private static int source(RelNode node, int column) {
        if (node instanceof Project project) {
            return project.getProjects().get(column) instanceof RexInputRef ref ? ref.getIndex() : -1;
        }
        return column < Rexes.width(node.getInput(0)) ? column : -1;
    }

    /** One input of a join, whose columns the join numbers from {@code offset}. */
    private record Side(Join join, int index, int offset, RelNode node) {
        /** Where a column of the join is once the node has been taken out, or -1 if the node computes it. */
        int place(int column) {
            int own = column - offset;
            if (own < 0) {
                return column;
            } else if (own >= Rexes.width(node)) {
                return column - Rexes.width(node) + Rexes.width(node.getInput(0));
            }
            return source(node, own) < 0 ? -1 : offset + source(node, own);
        }

        RexNode moved(RexNode expression) {
            return Rexes.renumber(expression, column -> column + offset);
        }

        RelNode joinOf(RelNode input) {
            return join.copy(
                    join.getTraitSet(),
                    Rexes.renumber(join.getCondition(), this::place),
                    index == 0 ? input : join.getLeft(),
                    index == 0 ? join.getRight() : input,
                    JoinRelType.INNER,
                    false);
        }
    }

    private static RelNode lift(Side side) {
        RelNode node = side.node();
        RelNode input = node.getInput(0);
        if (node instanceof Filter filter) {
            boolean isLast = !SlowCalls.areAtOrBelow(input);
            List<RexNode> above = new ArrayList<>();
            List<RexNode> below = new ArrayList<>();
            Rexes.conjuncts(filter.getCondition())
                    .forEach(each -> (isLast && !Routines.isCostly(each) ? below : above).add(each));
            return Rexes.filter(
                    side.joinOf(Rexes.filter(input, below)),
                    above.stream().map(side::moved).toList());
        }
        RelNode joined = side.joinOf(input);
        RelNode top = node instanceof FlatMap flatMap
                ? new FlatMap(joined, (RexCall) side.moved(flatMap.call()), flatMap.pads())
                : joined;
        List<RexNode> columns = new ArrayList<>();
        for (int column = 0; column < Rexes.width(side.join()); column++) {
            int own = column - side.offset();
            if (side.place(column) >= 0) {
                columns.add(RexInputRef.of(side.place(column), top.getRowType()));
            } else if (node instanceof Project project) {
                columns.add(side.moved(project.getProjects().get(own)));
            } else {
                columns.add(RexInputRef.of(Rexes.width(joined) + own - Rexes.width(input), top.getRowType()));
            }
        }
        return Rexes.project(top, columns, side.join().getRowType().getFieldNames());
    }
}
