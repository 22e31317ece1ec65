package io.felucca.planner.rule;

import com.google.common.collect.ImmutableSet;
import io.felucca.planner.function.Likeness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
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
public final class Rexes {
    private Rexes() {}

    /** The expression with each column replaced. */
    public static RexNode substitute(RexNode expression, IntFunction<RexNode> columns) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return columns.apply(column.getIndex());
            }
        });
    }

    /** The expression with each column i moved to {@code place(i)}. */
    public static RexNode renumber(RexNode expression, IntUnaryOperator place) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(place.applyAsInt(column.getIndex()), column.getType());
            }
        });
    }

    public static ImmutableBitSet columnsOf(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression);
    }

    /** Whether an expression reads some columns, and all of them are from {@code from} up to {@code to}. */
    public static boolean isOver(RexNode expression, int from, int to) {
        ImmutableBitSet columns = columnsOf(expression);
        return !columns.isEmpty() && ImmutableBitSet.range(from, to).contains(columns);
    }

    /** Whether a conjunct of a join's condition is a threshold that a similarity index can search by. */
    static boolean isThreshold(RexNode conjunct, Join join) {
        int middle = width(join.getLeft());
        return Likeness.threshold(
                        conjunct, value -> isOver(value, 0, middle), value -> isOver(value, middle, width(join)))
                .isPresent();
    }

    public static List<RexNode> conjuncts(RexNode condition) {
        return condition.isAlwaysTrue() ? List.of() : RexUtil.flattenAnd(List.of(condition));
    }

    public static RexNode and(RexBuilder builder, List<RexNode> conjuncts) {
        return switch (conjuncts.size()) {
            case 0 -> builder.makeLiteral(true);
            case 1 -> conjuncts.get(0);
            default -> builder.makeCall(SqlStdOperatorTable.AND, conjuncts);
        };
    }

    /** The rows that pass some conditions; the input itself if there are none. */
    public static RelNode filter(RelNode input, List<RexNode> conjuncts) {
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
    public static RelNode select(RelNode input, List<Integer> columns) {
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

    public static RelNode project(RelNode input, List<RexNode> projects, List<String> names) {
        RelDataType rowType = RexUtil.createStructType(
                input.getCluster().getTypeFactory(), projects, names, SqlValidatorUtil.F_SUGGESTER);
        return new LogicalProject(
                input.getCluster(), input.getTraitSet(), List.of(), input, projects, rowType, Set.of());
    }

    /** The input's columns, and then some more. */
    public static RelNode append(RelNode input, List<RexNode> more) {
        List<RexNode> projects = new ArrayList<>(refs(input));
        List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
        projects.addAll(more);
        names.addAll(Collections.nCopies(more.size(), "value"));
        return more.isEmpty() ? input : project(input, projects, names);
    }

    /** A reference to each column. */
    public static List<RexNode> refs(RelNode rel) {
        return rel.getCluster().getRexBuilder().identityProjects(rel.getRowType());
    }

    /** The expression in just this type, whether or not that allows NULL. */
    public static RexNode cast(RexBuilder builder, RexNode expression, RelDataType type) {
        return expression.getType().equals(type) ? expression : builder.makeAbstractCast(type, expression, false);
    }

    public static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    public static int width(RelNode rel) {
        return rel.getRowType().getFieldCount();
    }
}
