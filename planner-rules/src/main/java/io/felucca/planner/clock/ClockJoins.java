package io.felucca.planner.clock;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.ImpliedAggregate;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Takes {@code NOW()} out of a join's condition. An inner join's predicate goes above it. In an outer join, one that
 * reads a single side becomes a column of that side. One that reads both is kept current for each pair of distinct
 * values, and the join goes by way of those pairs:
 *
 * <pre>
 * LeftJoin(a.t + b.d > NOW())        LeftJoin(p.d = b.d)
 *   a                           =>     LeftJoin(a.t = p.t)
 *   b                                    a
 *                                        p: ClockTest(t + d > NOW())
 *                                          Join(distinct a.t, distinct b.d)
 *                                      b
 * </pre>
 */
final class ClockJoins {
    private final Join join;
    private final RexBuilder builder;
    private final int leftWidth;
    private final List<RexNode> conjuncts;

    private ClockJoins(Join join) {
        this.join = join;
        this.builder = join.getCluster().getRexBuilder();
        this.leftWidth = Rexes.width(join.getLeft());
        this.conjuncts = Rexes.conjuncts(join.getCondition());
    }

    static RelNode rewrite(Join join) {
        ClockJoins joins = new ClockJoins(join);
        if (join.getJoinType() == JoinRelType.INNER) {
            return joins.filtered(join.getLeft(), join.getRight(), joins.conjuncts);
        } else if (Lookups.areLookups(join)) {
            return joins.atRowTimes();
        }
        return goesByPairs(join) ? joins.byPairs() : joins.marked();
    }

    static boolean goesByPairs(Join join) {
        ClockJoins joins = new ClockJoins(join);
        return join.getJoinType() != JoinRelType.INNER
                && !Lookups.areLookups(join)
                && joins.timed().stream().anyMatch(each -> joins.sideOf(each) < 0);
    }

    private List<RexNode> timed() {
        return conjuncts.stream().filter(ClockComparison::readsClock).toList();
    }

    /** The one side that a predicate reads, or -1. */
    private int sideOf(RexNode predicate) {
        if (Rexes.columnsOf(predicate).nextSetBit(leftWidth) < 0) {
            return 0;
        }
        return Rexes.isOver(predicate, leftWidth, Rexes.width(join)) ? 1 : -1;
    }

    /** An inner join, with the predicates that read the clock above it. */
    private RelNode filtered(RelNode left, RelNode right, List<RexNode> condition) {
        List<RexNode> steady = condition.stream()
                .filter(each -> !ClockComparison.readsClock(each))
                .toList();
        return ClockPredicates.filter(
                joined(left, right, steady, JoinRelType.INNER),
                condition.stream().filter(ClockComparison::readsClock).toList());
    }

    /** A lookup decides once whether to pad a row, by the clock as that row comes. */
    private RelNode atRowTimes() {
        int side = Lookups.streamSide(join);
        WiderJoin wider = WiderJoin.of(join, side, rows -> appended(rows, builder.makeCall(ClockFunctions.NOW)));
        return wider.on(ClockComparison.withClock(wider.moved(join.getCondition()), now -> wider.added(side, 0)));
    }

    private RelNode marked() {
        List<List<RexNode>> marks = List.of(new ArrayList<>(), new ArrayList<>());
        for (RexNode predicate : timed()) {
            int side = sideOf(predicate);
            marks.get(side).add(Rexes.renumber(predicate, column -> column - side * leftWidth));
        }
        WiderJoin wider = new WiderJoin(
                join,
                ClockPredicates.mark(join.getLeft(), marks.get(0)),
                ClockPredicates.mark(join.getRight(), marks.get(1)));
        int[] used = {0, 0};
        List<RexNode> condition = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            int side = sideOf(conjunct);
            condition.add(
                    ClockComparison.readsClock(conjunct) ? wider.added(side, used[side]++) : wider.moved(conjunct));
        }
        return wider.on(Rexes.and(builder, condition));
    }

    private RelNode byPairs() {
        ImmutableBitSet read = Rexes.columnsOf(join.getCondition());
        List<Integer> ofLeft = read.intersect(ImmutableBitSet.range(leftWidth)).asList();
        List<Integer> ofRight =
                read.except(ImmutableBitSet.range(leftWidth)).shift(-leftWidth).asList();
        RelNode matching = filtered(
                distinct(join.getLeft(), ofLeft),
                distinct(join.getRight(), ofRight),
                conjuncts.stream()
                        .map(each -> Rexes.renumber(each, read::indexOf))
                        .toList());
        // The last column tells a pair of NULLs from the padding.
        RelNode pairs = appended(matching, builder.makeLiteral(true));

        List<RexNode> toPairs = new ArrayList<>();
        for (int i = 0; i < ofLeft.size(); i++) {
            toPairs.add(same(join.getLeft(), ofLeft.get(i), pairs, i));
        }
        boolean keepsLeft = join.getJoinType().generatesNullsOnRight();
        RelNode paired = joined(join.getLeft(), pairs, toPairs, keepsLeft ? JoinRelType.LEFT : JoinRelType.INNER);

        int pairedWidth = Rexes.width(paired);
        List<RexNode> toRight = new ArrayList<>(List.of(RexInputRef.of(pairedWidth - 1, paired.getRowType())));
        for (int i = 0; i < ofRight.size(); i++) {
            toRight.add(same(paired, leftWidth + ofLeft.size() + i, join.getRight(), ofRight.get(i)));
        }
        RelNode whole = joined(paired, join.getRight(), toRight, join.getJoinType());
        List<Integer> columns = new ArrayList<>(Rexes.range(0, leftWidth));
        columns.addAll(Rexes.range(pairedWidth, Rexes.width(whole)));
        return Rexes.select(whole, columns);
    }

    private RelNode joined(RelNode left, RelNode right, List<RexNode> condition, JoinRelType type) {
        return join.copy(join.getTraitSet(), Rexes.and(builder, condition), left, right, type, false);
    }

    private RexNode same(RelNode left, int leftColumn, RelNode right, int rightColumn) {
        RexNode onRight = RexInputRef.of(rightColumn, right.getRowType());
        return builder.makeCall(
                SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                RexInputRef.of(leftColumn, left.getRowType()),
                Rexes.renumber(onRight, column -> column + Rexes.width(left)));
    }

    private static RelNode distinct(RelNode rel, List<Integer> columns) {
        return ImpliedAggregate.of(rel, ImmutableBitSet.of(columns), List.of());
    }

    private RelNode appended(RelNode rel, RexNode value) {
        List<RexNode> projects = new ArrayList<>(builder.identityProjects(rel.getRowType()));
        projects.add(value);
        List<String> names = new ArrayList<>(rel.getRowType().getFieldNames());
        names.add("$added");
        return Rexes.project(rel, projects, names);
    }
}
