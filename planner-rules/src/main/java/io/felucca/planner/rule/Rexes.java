package io.felucca.planner.rule;

import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Takes expressions apart and puts them together, with no simplifying and no change of order. */
final class Rexes {
    private Rexes() {}

    /** The expression with each column replaced. */
    static RexNode substitute(RexNode expression, IntFunction<RexNode> columns) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return columns.apply(column.getIndex());
            }
        });
    }

    /** The expression with each column i moved to {@code place(i)}. */
    static RexNode renumber(RexNode expression, IntUnaryOperator place) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(place.applyAsInt(column.getIndex()), column.getType());
            }
        });
    }

    static ImmutableBitSet columnsOf(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression);
    }

    /** Whether an expression reads some columns, and all of them are from {@code from} up to {@code to}. */
    static boolean isOver(RexNode expression, int from, int to) {
        ImmutableBitSet columns = columnsOf(expression);
        return !columns.isEmpty() && ImmutableBitSet.range(from, to).contains(columns);
    }

    static List<RexNode> conjuncts(RexNode condition) {
        return condition.isAlwaysTrue() ? List.of() : RexUtil.flattenAnd(List.of(condition));
    }

    static RexNode and(RexBuilder builder, List<RexNode> conjuncts) {
        return switch (conjuncts.size()) {
            case 0 -> builder.makeLiteral(true);
            case 1 -> conjuncts.get(0);
            default -> builder.makeCall(SqlStdOperatorTable.AND, conjuncts);
        };
    }

    /** The rows that pass some conditions; the input itself if there are none. */
    static RelNode filter(RelNode input, List<RexNode> conjuncts) {
        List<RexNode> flat =
                conjuncts.stream().flatMap(each -> conjuncts(each).stream()).toList();
        return flat.isEmpty()
                ? input
                : new LogicalFilter(
                        input.getCluster(),
                        input.getTraitSet(),
                        List.of(),
                        input,
                        and(input.getCluster().getRexBuilder(), flat),
                        ImmutableSet.of());
    }

    /** Some columns of the input, in this order; the input itself if they are all its columns. */
    static RelNode select(RelNode input, List<Integer> columns) {
        List<RexNode> projects = columns.stream()
                .<RexNode>map(i -> RexInputRef.of(i, input.getRowType()))
                .toList();
        if (RexUtil.isIdentity(projects, input.getRowType())) {
            return input;
        }
        return project(
                input,
                projects,
                columns.stream().map(input.getRowType().getFieldNames()::get).toList());
    }

    static RelNode project(RelNode input, List<RexNode> projects, List<String> names) {
        RelDataType rowType = RexUtil.createStructType(
                input.getCluster().getTypeFactory(), projects, names, SqlValidatorUtil.F_SUGGESTER);
        return new LogicalProject(
                input.getCluster(), input.getTraitSet(), List.of(), input, projects, rowType, Set.of());
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    static int width(RelNode rel) {
        return rel.getRowType().getFieldCount();
    }
}
