package io.felucca.planner.rule;

import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Joins each branch of a UNION ALL to the tables by itself, if any has no window. A lookup must see the commits made
 * before its row's release, and each stream has its own order of rows and commits.
 *
 * <pre>
 * Join                   Union(all)
 *   Union(all)             Join
 *     a                      a
 *     b            =>        table
 *   table                  Join
 *                            b
 *                            table
 * </pre>
 */
final class LookupBelowUnion extends Rewrite<BiRel> {
    LookupBelowUnion() {
        super(BiRel.class, "LookupBelowUnion");
    }

    @Override
    @Nullable
    RelNode rewrite(BiRel join, RelBuilder builder) {
        int side = StreamProperties.readsStream(join.getLeft()) ? 0 : 1;
        RelNode rows = join.getInput(side);
        if (!canLookUp(join, side)
                || !(StreamProperties.belowCalculations(rows) instanceof Union union && union.all && looksUp(union))) {
            return null;
        }
        List<RelNode> branches = new ArrayList<>();
        for (RelNode branch : union.getInputs()) {
            List<RelNode> inputs = new ArrayList<>(join.getInputs());
            inputs.set(side, withBranch(rows, withTypesOf(union, branch, builder.getRexBuilder())));
            branches.add(join.copy(join.getTraitSet(), inputs));
        }
        return withTypesOf(join, union.copy(union.getTraitSet(), branches), builder.getRexBuilder());
    }

    private static boolean canLookUp(BiRel join, int side) {
        if (join instanceof LogicalJoin plain) {
            JoinRelType type =
                    side == 0 ? plain.getJoinType() : plain.getJoinType().swap();
            return JoinProperties.isTables(join.getInput(1 - side)) && !type.generatesNullsOnLeft();
        }
        return join instanceof SubqueryJoin && side == 0 && !StreamProperties.readsStream(join.getRight());
    }

    private static boolean looksUp(RelNode tree) {
        RelNode rel = StreamProperties.belowCalculations(tree);
        return rel instanceof Union
                ? rel.getInputs().stream().anyMatch(LookupBelowUnion::looksUp)
                : StreamProperties.hasNoWindow(rel)
                        || (rel instanceof StreamWindow window && window.spec() instanceof WindowSpec.Now);
    }

    /** A replacement with exactly the types that the expressions above it were written for. A union widens them. */
    private static RelNode withTypesOf(RelNode original, RelNode replacement, RexBuilder builder) {
        List<RexNode> columns = new ArrayList<>();
        for (RexNode column : builder.identityProjects(replacement.getRowType())) {
            RelDataType type =
                    original.getRowType().getFieldList().get(columns.size()).getType();
            columns.add(type.equals(column.getType()) ? column : builder.makeAbstractCast(type, column, false));
        }
        return columns.stream().allMatch(RexInputRef.class::isInstance)
                ? replacement
                : Rexes.project(replacement, columns, original.getRowType().getFieldNames());
    }

    /** The filters and projections above the union, over one branch in its place. */
    private static RelNode withBranch(RelNode tree, RelNode branch) {
        RelNode rel = tree.stripped();
        return rel instanceof Union
                ? branch
                : rel.copy(rel.getTraitSet(), List.of(withBranch(rel.getInput(0), branch)));
    }
}
