package io.felucca.planner.rule;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.Sample;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.planner.rel.WindowTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Where a query keeps the windows of TUMBLE, HOP or SESSION apart, each window's part of the answer is final when that
 * window closes. Such a query becomes one over a periodic window, which reports once and then keeps nothing.
 *
 * <pre>
 *                                           Project(WINDOW_END(), n)
 * Aggregate(by window_end, n)                 Aggregate(by a constant, n)
 *   WindowTable(tumble)              =>         Window(periodic)
 *     s                                           s
 * </pre>
 *
 * The bounds are the same throughout a report, so their columns hold NULL until something computes with them.
 */
public final class CloseWindowTables {
    private static final int START = -1;
    private static final int END = -2;

    /**
     * A tree that keeps windows apart, rewritten.
     *
     * @param roles for the columns that tell windows apart: {@code START}, {@code END}, or the place of a session's key
     * @param waits whether its rows cannot be known before their window closes
     */
    private record PerWindow(RelNode rel, WindowSpec.Reporting windows, Map<Integer, Integer> roles, boolean waits) {
        /** Whether rows that agree in these columns are in one window. */
        boolean isFixedBy(ImmutableBitSet columns) {
            Set<Integer> given = new HashSet<>();
            roles.forEach((column, role) -> {
                if (columns.get(column)) {
                    given.add(role);
                }
            });
            int keys = windows instanceof WindowSpec.Session session
                    ? session.keys().size()
                    : 0;
            return (given.contains(START) || given.contains(END)) && given.containsAll(Rexes.range(0, keys));
        }

        /** The tree, with values in its bounds' columns if any of them is among those that are read. */
        RelNode reading(ImmutableBitSet read) {
            if (read.asList().stream().noneMatch(column -> roles.getOrDefault(column, 0) < 0)) {
                return rel;
            }
            RexBuilder builder = rel.getCluster().getRexBuilder();
            List<RexNode> columns = new ArrayList<>(builder.identityProjects(rel.getRowType()));
            roles.forEach((column, role) -> {
                if (role < 0) {
                    columns.set(
                            column,
                            builder.makeCall(role == START ? ClockFunctions.WINDOW_START : ClockFunctions.WINDOW_END));
                }
            });
            return Rexes.project(rel, columns, rel.getRowType().getFieldNames());
        }

        RelNode whole() {
            return reading(ImmutableBitSet.range(Rexes.width(rel)));
        }
    }

    private CloseWindowTables() {}

    /** The tree as a query over periodic windows; or null if it mixes windows, or need not wait for them. */
    public static @Nullable RelNode ofWhole(RelNode tree) {
        PerWindow closed = perWindow(tree);
        return closed != null && closed.waits() ? closed.whole() : null;
    }

    /** The tree with each largest part that {@link #ofWhole} could rewrite replaced by what a function makes of it. */
    public static RelNode ofParts(RelNode tree, UnaryOperator<RelNode> replace) {
        if (ofWhole(tree) != null && RelOptUtil.getVariablesUsed(tree).isEmpty()) {
            return replace.apply(tree);
        }
        List<RelNode> inputs =
                tree.getInputs().stream().map(input -> ofParts(input, replace)).toList();
        return inputs.equals(tree.getInputs()) ? tree : tree.copy(tree.getTraitSet(), inputs);
    }

    private static @Nullable PerWindow perWindow(RelNode rel) {
        if (rel instanceof WindowTable table) {
            return window(table);
        } else if (StreamProperties.expressions(rel).stream().anyMatch(CloseWindowTables::readsStream)) {
            return null;
        } else if (rel instanceof Join join) {
            return join(join);
        }
        PerWindow input = rel instanceof Filter || rel instanceof Project || rel instanceof Aggregate
                ? perWindow(rel.getInput(0))
                : null;
        if (input == null) {
            return null;
        } else if (rel instanceof Filter filter) {
            RelNode below = filter.getVariablesSet().isEmpty()
                    ? input.reading(Rexes.columnsOf(filter.getCondition()))
                    : input.whole();
            return new PerWindow(over(rel, below), input.windows(), input.roles(), input.waits());
        }
        return rel instanceof Project project ? project(project, input) : aggregate((Aggregate) rel, input);
    }

    private static boolean readsStream(RexNode value) {
        if (value instanceof RexSubQuery subquery
                && StreamProperties.find(subquery.rel, RelNode.class).stream()
                        .anyMatch(rel -> rel instanceof StreamScan
                                || StreamProperties.expressions(rel).stream()
                                        .anyMatch(CloseWindowTables::readsStream))) {
            return true;
        }
        return value instanceof RexCall call && call.getOperands().stream().anyMatch(CloseWindowTables::readsStream);
    }

    private static @Nullable PerWindow window(WindowTable table) {
        RelNode rows = table.getInput();
        if (!isTimeOfArrival(rows, table.time())) {
            return null;
        }
        RexBuilder builder = table.getCluster().getRexBuilder();
        int width = Rexes.width(rows);
        List<RexNode> columns = new ArrayList<>(builder.identityProjects(rows.getRowType()));
        RexNode unknown = builder.makeNullLiteral(
                table.getRowType().getFieldList().get(width).getType());
        columns.addAll(List.of(unknown, unknown));
        Map<Integer, Integer> roles = new HashMap<>(Map.of(width, START, width + 1, END));
        table.keys().forEach(key -> roles.put(key, table.keys().indexOf(key)));
        RelNode windowed = Rexes.project(
                new StreamWindow(rows, table.windows()),
                columns,
                table.getRowType().getFieldNames());
        return new PerWindow(windowed, table.windows(), roles, table.windows() instanceof WindowSpec.Session);
    }

    /** Whether each row enters at the time in this column, and never leaves. */
    private static boolean isTimeOfArrival(RelNode rel, int column) {
        if (rel instanceof StreamScan scan) {
            return column == scan.stream().timeColumn() || column == Rexes.width(scan) - 1;
        } else if (StreamProperties.expressions(rel).stream()
                .anyMatch(each -> readsStream(each) || RexUtil.findOperatorCall(ClockFunctions.NOW, each) != null)) {
            return false;
        } else if (rel instanceof Project project) {
            return !project.containsOver()
                    && project.getProjects().get(column) instanceof RexInputRef source
                    && isTimeOfArrival(project.getInput(), source.getIndex());
        } else if (rel instanceof Join join) {
            int leftWidth = Rexes.width(join.getLeft());
            boolean left = column < leftWidth;
            return isLookup(join, left)
                    && isTimeOfArrival(join.getInput(left ? 0 : 1), left ? column : column - leftWidth);
        }
        return (rel instanceof Filter || rel instanceof Sample) && isTimeOfArrival(rel.getInput(0), column);
    }

    /** Whether every row of a join stems from one of this side, and the other side has only tables. */
    private static boolean isLookup(Join join, boolean left) {
        JoinRelType type = join.getJoinType();
        return (type == JoinRelType.INNER || type == (left ? JoinRelType.LEFT : JoinRelType.RIGHT))
                && !StreamProperties.readsStream(join.getInput(left ? 1 : 0));
    }

    private static @Nullable PerWindow project(Project project, PerWindow input) {
        Map<Integer, Integer> roles = new HashMap<>();
        List<RexNode> computed = new ArrayList<>();
        for (int column = 0; column < Rexes.width(project); column++) {
            RexNode value = project.getProjects().get(column);
            if (value instanceof RexInputRef source && input.roles().containsKey(source.getIndex())) {
                roles.put(column, input.roles().get(source.getIndex()));
            } else {
                computed.add(value);
            }
        }
        List<ImmutableBitSet> partitions = partitionsOf(computed);
        if (!partitions.stream().allMatch(input::isFixedBy)) {
            return null;
        }
        RelNode below = project.getVariablesSet().isEmpty()
                ? input.reading(RelOptUtil.InputFinder.bits(computed, null))
                : input.whole();
        return new PerWindow(over(project, below), input.windows(), roles, input.waits() || !partitions.isEmpty());
    }

    /** The plain columns in the PARTITION BY of each OVER. */
    private static List<ImmutableBitSet> partitionsOf(List<RexNode> expressions) {
        List<ImmutableBitSet> partitions = new ArrayList<>();
        new RexVisitorImpl<@Nullable Void>(true) {
            @Override
            public @Nullable Void visitOver(RexOver over) {
                partitions.add(RelOptUtil.InputFinder.bits(
                        over.getWindow().partitionKeys.stream()
                                .filter(RexInputRef.class::isInstance)
                                .toList(),
                        null));
                return null;
            }
        }.visitEach(expressions);
        return partitions;
    }

    private static @Nullable PerWindow aggregate(Aggregate aggregate, PerWindow input) {
        if (!aggregate.getGroupSets().stream().allMatch(input::isFixedBy)) {
            return null;
        }
        ImmutableBitSet inEverySet =
                aggregate.getGroupSets().stream().reduce(aggregate.getGroupSet(), ImmutableBitSet::intersect);
        Map<Integer, Integer> roles = new HashMap<>();
        input.roles().forEach((column, role) -> {
            if (inEverySet.get(column)) {
                roles.put(aggregate.getGroupSet().indexOf(column), role);
            }
        });
        ImmutableBitSet read = ImmutableBitSet.of(
                RelOptUtil.getAllFields2(aggregate.getGroupSet().except(inEverySet), aggregate.getAggCallList()));
        return new PerWindow(over(aggregate, input.reading(read)), input.windows(), roles, true);
    }

    private static @Nullable PerWindow join(Join join) {
        PerWindow left = perWindow(join.getLeft());
        PerWindow right = perWindow(join.getRight());
        int leftWidth = Rexes.width(join.getLeft());
        Map<Integer, Integer> roles = new HashMap<>();
        if (left != null && !join.getJoinType().generatesNullsOnLeft()) {
            roles.putAll(left.roles());
        }
        if (right != null && !join.getJoinType().generatesNullsOnRight()) {
            right.roles().forEach((column, role) -> roles.put(leftWidth + column, role));
        }
        if (left != null && right != null) {
            return matchesWindows(join, left, right)
                    ? new PerWindow(over(join, left.whole(), right.whole()), left.windows(), roles, true)
                    : null;
        }
        ImmutableBitSet read = Rexes.columnsOf(join.getCondition());
        if (left != null && isLookup(join, true)) {
            return new PerWindow(over(join, left.reading(read), join.getRight()), left.windows(), roles, left.waits());
        } else if (right != null && isLookup(join, false)) {
            RelNode rows =
                    right.reading(read.except(ImmutableBitSet.range(leftWidth)).shift(-leftWidth));
            return new PerWindow(over(join, join.getLeft(), rows), right.windows(), roles, right.waits());
        }
        return null;
    }

    /** Whether both sides have the same periodic windows, and the condition pairs each only with itself. */
    private static boolean matchesWindows(Join join, PerWindow left, PerWindow right) {
        return left.windows() instanceof WindowSpec.Periodic
                && left.windows().equals(right.windows())
                && join.analyzeCondition().pairs().stream()
                        .anyMatch(pair -> left.roles().containsKey(pair.source)
                                && left.roles()
                                        .get(pair.source)
                                        .equals(right.roles().get(pair.target)));
    }

    private static RelNode over(RelNode rel, RelNode... inputs) {
        return rel.copy(rel.getTraitSet(), List.of(inputs));
    }
}
