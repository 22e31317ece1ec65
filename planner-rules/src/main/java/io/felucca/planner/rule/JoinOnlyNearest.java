package io.felucca.planner.rule;

import io.felucca.planner.function.Likeness;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.NearestJoin;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.TopK;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Where a top-k ranks the pairs of a join by likeness, and one side's rows choose the partition, the join need give only
 * the nearest partners of each of those rows. The top-k stays, for its further keys, its ties and its offset. A lateral
 * subquery with ORDER BY DISTANCE(...) LIMIT k has this shape.
 *
 * <pre>
 * TopK(by d for each outer, limit 3)          TopK(by d for each outer, limit 3)
 *   Project(DISTANCE(v, outer) AS d)            Project(DISTANCE(v, outer) AS d)
 *     Join(true)                         =>       NearestJoin(true, 3 by DISTANCE(v, outer))
 *       t                                           Domain
 *       Domain                                      t
 * </pre>
 *
 * A join with a threshold of its own is left to search by that.
 */
final class JoinOnlyNearest extends Rewrite<TopK> {
    private final Predicate<RexNode> deterministic;

    JoinOnlyNearest(Predicate<RexNode> deterministic) {
        super(TopK.class, "JoinOnlyNearest");
        this.deterministic = deterministic;
    }

    /** One input of a join, whose columns the join numbers from {@code offset}. */
    private record Side(RelNode rel, int offset) {
        boolean has(RexNode value) {
            return Rexes.isOver(value, offset, offset + Rexes.width(rel));
        }

        /** The input with one of its values as a last column, unless that is a column already. */
        RelNode with(RexNode value) {
            return value instanceof RexInputRef
                    ? rel
                    : Rexes.append(rel, List.of(Rexes.renumber(value, column -> column - offset)));
        }

        /** That column, where the input's columns are numbered from {@code first}. */
        RexNode column(RexNode value, int first) {
            int own = value instanceof RexInputRef ref ? ref.getIndex() - offset : Rexes.width(rel);
            return new RexInputRef(first + own, value.getType());
        }
    }

    @Override
    @Nullable
    RelNode rewrite(TopK top, RelBuilder builder) {
        TopK.Spec spec = top.spec();
        if (spec.fetch() == null
                || spec.rank() == SqlKind.DENSE_RANK
                || spec.partition().isEmpty()
                || spec.order().getKeys().isEmpty()
                || !(top.getInput().stripped() instanceof Project project)) {
            return null;
        }
        List<RexNode> columns = project.getProjects();
        RelNode below = project.getInput().stripped();
        while (below instanceof Project lower && lower.getProjects().stream().allMatch(deterministic)) {
            columns = columns.stream()
                    .map(each -> Rexes.substitute(each, lower.getProjects()::get))
                    .toList();
            below = lower.getInput().stripped();
        }
        if (!(below instanceof LogicalJoin join && keepsAllPairs(join))) {
            return null;
        }
        Side left = new Side(join.getLeft(), 0);
        Side right = new Side(join.getRight(), Rexes.width(join.getLeft()));
        boolean leftSeeks = left.has(columns.get(spec.partition().get(0)));
        Side seeker = leftSeeks ? left : right;
        Side sought = leftSeeks ? right : left;
        RelFieldCollation first = spec.order().getFieldCollations().get(0);
        RexNode score = columns.get(first.getFieldIndex());
        Likeness likeness = Likeness.of(score, seeker::has, sought::has).orElse(null);
        if (likeness == null
                || likeness.isDistance() == first.getDirection().isDescending()
                || !deterministic.test(score)
                || !spec.partition().stream().map(columns::get).allMatch(deterministic.and(seeker::has))
                || Rexes.conjuncts(join.getCondition()).stream().anyMatch(each -> Rexes.isThreshold(each, join))) {
            return null;
        }
        RelNode seekers = seeker.with(likeness.left());
        int width = Rexes.width(seekers);
        IntUnaryOperator place = column ->
                (column < right.offset()) == leftSeeks ? column - seeker.offset() : column - sought.offset() + width;
        RelNode nearest = new NearestJoin(
                seekers,
                sought.with(likeness.right()),
                Rexes.renumber(join.getCondition(), place),
                new Likeness(
                        likeness.function(),
                        seeker.column(likeness.left(), 0),
                        sought.column(likeness.right(), width),
                        likeness.swapped()),
                spec);
        RelNode rows = Rexes.project(
                nearest,
                columns.stream().map(each -> Rexes.renumber(each, place)).toList(),
                project.getRowType().getFieldNames());
        return top.copy(top.getTraitSet(), List.of(rows));
    }

    /** Whether it is an inner join whose pairs stay for as long as both their rows, and no longer. */
    private static boolean keepsAllPairs(LogicalJoin join) {
        return join.getJoinType() == JoinRelType.INNER
                && !StreamProperties.isInsertOnly(join)
                && join.getInputs().stream().noneMatch(JoinProperties::isEndless);
    }
}
