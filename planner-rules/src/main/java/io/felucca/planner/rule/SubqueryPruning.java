package io.felucca.planner.rule;

import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.SubqueryJoin;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.ImmutableBitSet;

/** What {@link ColumnPruning} does for the nodes that subqueries and table functions become. */
final class SubqueryPruning {
    private SubqueryPruning() {}

    static RelNode narrow(SubqueryJoin join, ImmutableBitSet used) {
        int leftWidth = Rexes.width(join.getLeft());
        int pairWidth = leftWidth + Rexes.width(join.getRight());
        int shown = join.kind().showsRight() ? pairWidth : leftWidth;
        ImmutableBitSet needed = used.intersect(ImmutableBitSet.range(shown))
                .union(RelOptUtil.InputFinder.bits(join.expressions(), null))
                .union(ImmutableBitSet.of(join.domain()));
        ImmutableBitSet onLeft = needed.intersect(ImmutableBitSet.range(leftWidth));
        RelNode narrowed = new SubqueryJoin(
                ColumnPruning.narrow(join.getLeft(), onLeft),
                ColumnPruning.narrow(join.getRight(), needed.except(onLeft).shift(-leftWidth)),
                join.kind(),
                join.expressions().stream()
                        .map(each -> Rexes.renumber(each, needed::indexOf))
                        .toList(),
                join.domain().stream().map(needed::indexOf).toList(),
                join.isLookup());
        return Rexes.select(
                narrowed,
                used.asList().stream()
                        .map(column -> column < shown ? needed.indexOf(column) : Rexes.width(narrowed) - 1)
                        .toList());
    }

    static RelNode narrow(FlatMap flatMap, ImmutableBitSet used) {
        int width = Rexes.width(flatMap.getInput());
        ImmutableBitSet needed = used.intersect(ImmutableBitSet.range(width)).union(Rexes.columnsOf(flatMap.call()));
        ImmutableBitSet has = needed.union(ImmutableBitSet.range(width, Rexes.width(flatMap)));
        RelNode narrowed = new FlatMap(
                ColumnPruning.narrow(flatMap.getInput(), needed),
                (RexCall) Rexes.renumber(flatMap.call(), needed::indexOf),
                flatMap.pads());
        return Rexes.select(narrowed, used.asList().stream().map(has::indexOf).toList());
    }
}
