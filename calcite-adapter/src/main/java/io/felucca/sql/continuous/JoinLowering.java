package io.felucca.sql.continuous;

import io.felucca.api.Type;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.planner.rule.KeyEquality;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.join.HashJoin;
import io.felucca.runtime.join.JoinInput;
import io.felucca.runtime.join.TableLookup;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.sql.codegen.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Joins and lookups. Equalities of columns are hashed, and the rest of the condition is tested on each pair. */
final class JoinLowering implements Lowering<Join> {
    private static final List<JoinRelType> TYPES =
            List.of(JoinRelType.INNER, JoinRelType.LEFT, JoinRelType.RIGHT, JoinRelType.FULL);

    @Override
    public Class<Join> type() {
        return Join.class;
    }

    @Override
    public void check(Join join, Refusals refusals) {
        if (!TYPES.contains(join.getJoinType())) {
            throw Refusals.unsupported(refusals.landmarks().join(), "a join of type " + join.getJoinType());
        }
    }

    @Override
    public int compile(Join join, Compilation compilation) {
        return compile(join, true, compilation);
    }

    static int compile(Join join, boolean emitsDeletes, Compilation compilation) {
        List<Type> types = Compilation.types(join);
        int leftWidth = join.getLeft().getRowType().getFieldCount();
        List<Integer> leftKeys = new ArrayList<>();
        List<Integer> rightKeys = new ArrayList<>();
        List<RexNode> rest = new ArrayList<>();
        for (RexNode conjunct : RexUtil.flattenAnd(List.of(join.getCondition()))) {
            KeyEquality equality = KeyEquality.of(conjunct, 0, leftWidth, leftWidth, types.size());
            if (equality != null
                    && equality.left() instanceof RexInputRef left
                    && equality.right() instanceof RexInputRef right
                    && haveOneForm(types.get(left.getIndex()), types.get(right.getIndex()))) {
                leftKeys.add(left.getIndex());
                rightKeys.add(right.getIndex() - leftWidth);
            } else if (!conjunct.isAlwaysTrue()) {
                rest.add(conjunct);
            }
        }
        Code<PairCondition> condition = condition(join, rest, compilation);
        JoinInput left = input(join.getLeft(), leftKeys, join.getJoinType().generatesNullsOnRight());
        JoinInput right = input(join.getRight(), rightKeys, join.getJoinType().generatesNullsOnLeft());
        int leftNode = compilation.compile(join.getLeft());
        return join instanceof LookupJoin
                ? compilation.add(
                        new TableLookup.Spec(left, right, condition),
                        leftNode,
                        compilation.compileLookedUp(join, leftNode, ProbeKeys.of(left, right, join.getRight())))
                : compilation.add(
                        new HashJoin.Spec(left, right, condition, emitsDeletes),
                        leftNode,
                        compilation.compile(join.getRight()));
    }

    private static @Nullable Code<PairCondition> condition(
            Join join, List<RexNode> conjuncts, Compilation compilation) {
        if (conjuncts.isEmpty()) {
            return null;
        }
        RexBuilder builder = join.getCluster().getRexBuilder();
        return compilation.keep(Expressions.pairCondition(
                builder,
                join.getLeft().getRowType(),
                join.getRight().getRowType(),
                RexUtil.composeConjunction(builder, conjuncts)));
    }

    /** Whether equal values of two types are held alike, and so hash alike. */
    private static boolean haveOneForm(Type a, Type b) {
        return (a.isInteger() && b.isInteger())
                || (a.isFloatingPoint() && b.isFloatingPoint())
                || (a.kind() == b.kind() && a.scale() == b.scale() && Objects.equals(a.element(), b.element()));
    }

    private static JoinInput input(RelNode rel, List<Integer> keys, boolean preserved) {
        boolean inOrder = StreamProperties.retraction(rel) != Retraction.ANY_ORDER;
        return new JoinInput(Compilation.types(rel), keys, inOrder, preserved);
    }

    @Override
    public Line explain(Join join, List<String> in) {
        int leftWidth = join.getLeft().getRowType().getFieldCount();
        List<String> left = in.subList(0, leftWidth);
        List<String> right = in.subList(leftWidth, in.size());
        List<String> columns = new ArrayList<>();
        left.forEach(name -> columns.add(right.contains(name) ? "left." + name : name));
        right.forEach(name -> columns.add(left.contains(name) ? "right." + name : name));
        return new Line(
                (join instanceof LookupJoin ? "Lookup " : "Join ")
                        + join.getJoinType().name().toLowerCase(Locale.ROOT) + " on "
                        + ExpressionText.of(join.getCondition(), columns),
                columns);
    }
}
