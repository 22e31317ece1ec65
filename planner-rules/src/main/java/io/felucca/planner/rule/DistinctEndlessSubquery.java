package io.felucca.planner.rule;

import io.felucca.planner.rel.ImpliedAggregate;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.SubqueryJoin;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's rows ask whether a stream with no window has had a match, only the distinct values need be kept.
 *
 * <pre>
 * SubqueryJoin(semi)        SubqueryJoin(semi)
 *   table             =>      table
 *   s                         ImpliedAggregate(by every column)
 *                               s
 * </pre>
 */
final class DistinctEndlessSubquery extends Rewrite<SubqueryJoin> {
    DistinctEndlessSubquery() {
        super(SubqueryJoin.class, "DistinctEndlessSubquery");
    }

    @Override
    @Nullable
    RelNode rewrite(SubqueryJoin join, RelBuilder builder) {
        RelNode rows = join.getRight();
        if (join.kind().showsRight() || !isOfTables(join.getLeft()) || !StreamProperties.hasNoWindow(rows)) {
            return null;
        }
        // With no key, an aggregate would have a row before the stream has.
        RelNode keyed = Rexes.width(rows) > 0 ? rows : Rexes.append(rows, List.of(builder.literal(true)));
        RelNode distinct = ImpliedAggregate.of(keyed, ImmutableBitSet.range(Rexes.width(keyed)), List.of());
        return join.copy(join.getTraitSet(), List.of(join.getLeft(), distinct));
    }

    /** Whether these are the rows of tables, whatever other subqueries have been asked about them. */
    private static boolean isOfTables(RelNode tree) {
        RelNode rel = StreamProperties.belowCalculations(tree);
        return rel instanceof SubqueryJoin join ? isOfTables(join.getLeft()) : JoinProperties.isTables(rel);
    }
}
