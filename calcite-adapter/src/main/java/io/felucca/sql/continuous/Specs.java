package io.felucca.sql.continuous;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.PaneAggregate;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.planner.rule.KeyEquality;
import io.felucca.runtime.aggregate.Grouping;
import io.felucca.runtime.calc.Calc;
import io.felucca.runtime.code.Code;
import io.felucca.runtime.code.PairCondition;
import io.felucca.runtime.join.HashJoin;
import io.felucca.runtime.join.JoinInput;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.window.Period;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Describes the operators that hold generated code, and keeps that code for EXPLAIN CODE. */
final class Specs {
    private final StringJoiner code = new StringJoiner("\n").setEmptyValue("// This plan needs no generated code.");

    static List<Type> types(RelDataType rowType) {
        return Field.types(Types.fields(rowType));
    }

    String code() {
        return code.toString();
    }

    private <T> Code<T> keep(GeneratedCode<T> generated) {
        code.add("// " + generated.type().getSimpleName()).add(generated.source());
        return generated.compiled();
    }

    Calc.Spec calc(Calculations calculations) {
        List<Integer> sources = new ArrayList<>();
        List<RexNode> computed = new ArrayList<>();
        for (RexNode project : calculations.projects()) {
            if (project instanceof RexInputRef column) {
                sources.add(column.getIndex());
            } else {
                sources.add(Calc.Spec.computed(computed.size()));
                computed.add(project);
            }
        }
        RelNode input = calculations.input();
        return new Calc.Spec(
                calculations.projects().stream()
                        .map(each -> Types.fromCalcite(each.getType()))
                        .toList(),
                sources,
                calculations.onlyPicks()
                        ? null
                        : keep(Expressions.calculation(
                                input.getCluster().getRexBuilder(),
                                input.getRowType(),
                                calculations.condition(),
                                computed)));
    }

    Grouping grouping(Aggregate aggregate) {
        RelNode input = aggregate.getInput();
        return grouping(
                aggregate,
                input.getRowType(),
                aggregate.getGroupSet(),
                aggregate.getAggCallList(),
                StreamProperties.retraction(input));
    }

    OperatorSpec panes(PaneAggregate panes, Period period) {
        PaneAggregate.Work work = panes.work();
        return new io.felucca.runtime.aggregate.PaneAggregate.Spec(
                period,
                work.window().pane(),
                calc(new Calculations(panes.getInput(), work.condition(), work.projects())),
                grouping(panes, work.projected(), work.keys(), work.calls(), Retraction.NEVER));
    }

    private Grouping grouping(
            RelNode output, RelDataType input, ImmutableBitSet keys, List<AggregateCall> calls, Retraction retraction) {
        return new Grouping(
                types(output.getRowType()),
                List.copyOf(keys.toList()),
                keep(AccumulatorWriter.write(input, calls, retraction)));
    }

    OperatorSpec join(Join join, boolean emitsDeletes) {
        List<Type> types = types(join.getRowType());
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
        RexBuilder builder = join.getCluster().getRexBuilder();
        Code<PairCondition> condition = rest.isEmpty()
                ? null
                : keep(Expressions.pairCondition(
                        builder,
                        join.getLeft().getRowType(),
                        join.getRight().getRowType(),
                        RexUtil.composeConjunction(builder, rest)));
        JoinInput left = input(join.getLeft(), leftKeys, join.getJoinType().generatesNullsOnRight());
        JoinInput right = input(join.getRight(), rightKeys, join.getJoinType().generatesNullsOnLeft());
        return join instanceof LookupJoin
                ? new io.felucca.runtime.join.LookupJoin.Spec(left, right, condition)
                : new HashJoin.Spec(left, right, condition, emitsDeletes);
    }

    /** Whether equal values of two types are held alike, and so hash alike. */
    private static boolean haveOneForm(Type a, Type b) {
        return (a.isInteger() && b.isInteger())
                || (a.isFloatingPoint() && b.isFloatingPoint())
                || (a.kind() == b.kind() && a.scale() == b.scale() && Objects.equals(a.element(), b.element()));
    }

    private static JoinInput input(RelNode rel, List<Integer> keys, boolean preserved) {
        boolean inOrder = StreamProperties.retraction(rel) != Retraction.ANY_ORDER;
        return new JoinInput(types(rel.getRowType()), keys, inOrder, preserved);
    }
}
