package io.felucca.planner.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Computes the expressions that a join equates in its inputs, so that it can hash them.
 *
 * <pre>
 * Join(a.k + 1 = b.k)        Project(a.*, b.*)
 *   a                   =>     Join(key = b.k)
 *   b                            Project(a.*, k + 1 AS key)
 *                                b
 * </pre>
 */
final class ComputeJoinKeys extends Rewrite<Join> {
    ComputeJoinKeys() {
        super(Join.class, "ComputeJoinKeys");
    }

    @Override
    @Nullable
    RelNode rewrite(Join join, RelBuilder builder) {
        int leftWidth = Rexes.width(join.getLeft());
        int width = Rexes.width(join);
        List<RexNode> conjuncts = new ArrayList<>(Rexes.conjuncts(join.getCondition()));
        for (int i = 0; i < conjuncts.size(); i++) {
            KeyEquality keys = KeyEquality.of(conjuncts.get(i), 0, leftWidth, leftWidth, width);
            if (keys == null || (keys.left() instanceof RexInputRef && keys.right() instanceof RexInputRef)) {
                continue;
            }
            RelNode left = withKey(join.getLeft(), keys.left(), 0);
            RelNode right = withKey(join.getRight(), keys.right(), leftWidth);
            IntUnaryOperator place = column -> column < leftWidth ? column : column + 1;
            conjuncts.replaceAll(each -> Rexes.renumber(each, place));
            conjuncts.set(
                    i,
                    builder.getRexBuilder()
                            .makeCall(
                                    SqlStdOperatorTable.EQUALS,
                                    new RexInputRef(leftWidth, lastType(left)),
                                    new RexInputRef(width + 1, lastType(right))));
            RelNode joined = join.copy(
                    join.getTraitSet(),
                    Rexes.and(builder.getRexBuilder(), conjuncts),
                    left,
                    right,
                    join.getJoinType(),
                    false);
            return Rexes.select(
                    joined,
                    Rexes.range(0, width).stream().map(place::applyAsInt).toList());
        }
        return null;
    }

    private static RelNode withKey(RelNode input, RexNode key, int offset) {
        List<RexNode> projects =
                new ArrayList<>(input.getCluster().getRexBuilder().identityProjects(input.getRowType()));
        List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
        projects.add(Rexes.renumber(key, column -> column - offset));
        names.add("key");
        return Rexes.project(input, projects, names);
    }

    private static RelDataType lastType(RelNode rel) {
        return rel.getRowType().getFieldList().get(Rexes.width(rel) - 1).getType();
    }
}
