package io.felucca.planner.rule;

import io.felucca.planner.rel.IntervalJoin;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.WindowSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Looks tables up before a stream's rows come to a join that may take them back, if it is by those rows' own columns.
 * After it there could be no lookup, and every row would have to be kept for the tables' changes.
 *
 * <pre>
 * Join(a.k = t.k)                 IntervalJoin(left)
 *   IntervalJoin(left)              Join(a.k = t.k)
 *     a                     =>        a
 *     b                               table
 *   table                           b
 * </pre>
 */
final class LookupBelowRevisions extends Rewrite<BiRel> {
    LookupBelowRevisions() {
        super(BiRel.class, "LookupBelowRevisions");
    }

    @Override
    @Nullable
    RelNode rewrite(BiRel join, RelBuilder builder) {
        boolean couldLookUp = join instanceof LogicalJoin plain
                ? !plain.getJoinType().generatesNullsOnLeft() && JoinProperties.isTables(join.getRight())
                : join instanceof SubqueryJoin && !StreamProperties.readsStream(join.getRight());
        if (!couldLookUp
                || StreamProperties.isInsertOnly(join.getLeft())
                || !revises(StreamProperties.belowCalculations(join.getLeft()))) {
            return null;
        }
        ImmutableBitSet read = RelOptUtil.InputFinder.bits(StreamProperties.expressions(join), null);
        Map<Integer, Integer> places = new HashMap<>();
        read.intersect(ImmutableBitSet.range(Rexes.width(join.getLeft())))
                .forEach(column -> places.put(column, column));
        return sink(join, join.getLeft().stripped(), places);
    }

    /** Whether a node joins its left rows to other streams, and never pads them. */
    private static boolean revises(RelNode rel) {
        return rel instanceof IntervalJoin join
                ? !join.getJoinType().generatesNullsOnLeft() && JoinProperties.isEndless(join)
                : rel instanceof SubqueryJoin && StreamProperties.readsStream(rel.getInput(1));
    }

    /** A tree with what the join adds after its columns, or null. {@code places} has the columns that the join reads. */
    private static @Nullable RelNode sink(BiRel join, RelNode rel, Map<Integer, Integer> places) {
        if (StreamProperties.hasNoWindow(rel)
                || (rel instanceof StreamWindow window && window.spec() instanceof WindowSpec.Now)) {
            return CarriedColumns.withLeft(join, rel, column -> Objects.requireNonNull(places.get(column)));
        } else if (!(rel instanceof Filter || rel instanceof Project || revises(rel))) {
            return null;
        }
        RelNode input = rel.getInput(0).stripped();
        places.replaceAll((column, place) -> !(rel instanceof Project project)
                ? place
                : project.getProjects().get(place) instanceof RexInputRef source
                        ? source.getIndex()
                        : Integer.MAX_VALUE);
        RelNode joined = places.values().stream().allMatch(place -> place < Rexes.width(input))
                ? sink(join, input, places)
                : null;
        return joined == null ? null : CarriedColumns.through(rel, joined);
    }
}
