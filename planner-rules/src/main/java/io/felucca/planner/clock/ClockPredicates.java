package io.felucca.planner.clock;

import io.felucca.planner.rel.ClockTest;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rule.Rexes;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Moves each predicate with {@code NOW()} into a node that changes its value on time.
 *
 * <pre>
 * Filter(v > 1 AND t > NOW())    =>   ClockTest(t > NOW())
 *                                       Filter(v > 1)
 *
 * Project(IF(t > NOW(), a, b))   =>   Project(IF($clock, a, b))
 *                                       ClockTest(t > NOW(), marks)
 * </pre>
 *
 * A predicate stays where it is, to be evaluated at its row's time, if the row is gone a millisecond later, or if it
 * only asks what a lookup found: that is never taken back.
 */
public final class ClockPredicates {
    private ClockPredicates() {}

    /** Rewrites a tree. The check sees each predicate with its node first, and throws if it cannot run. */
    public static RelNode apply(RelNode tree, BiConsumer<RexNode, RelNode> check) {
        boolean window = tree instanceof StreamWindow;
        if (window || tree instanceof Filter || tree instanceof Project || tree instanceof Join) {
            StreamProperties.expressions(tree).stream()
                    .flatMap(each -> Rexes.conjuncts(each).stream())
                    .flatMap(each -> predicatesIn(each).stream())
                    .forEach(predicate -> check.accept(predicate, tree));
        }
        if (window) {
            return inTables(tree, check);
        }
        List<RelNode> inputs =
                tree.getInputs().stream().map(input -> apply(input, check)).toList();
        RelNode rel = inputs.equals(tree.getInputs()) ? tree : tree.copy(tree.getTraitSet(), inputs);
        if (StreamProperties.expressions(rel).stream()
                .allMatch(each -> predicatesIn(each).isEmpty())) {
            return rel;
        } else if (rel instanceof Filter filter) {
            return filter(filter.getInput(), Rexes.conjuncts(filter.getCondition()));
        } else if (rel instanceof Project project) {
            return project(project);
        }
        return rel instanceof Join join ? ClockJoins.rewrite(join) : rel;
    }

    /** What stands below a window, as UNTIL does, is evaluated as each row arrives. The tables that it looks up are not. */
    private static RelNode inTables(RelNode tree, BiConsumer<RexNode, RelNode> check) {
        if (JoinProperties.isTables(tree)) {
            return apply(tree, check);
        }
        List<RelNode> inputs =
                tree.getInputs().stream().map(input -> inTables(input, check)).toList();
        return inputs.equals(tree.getInputs()) ? tree : tree.copy(tree.getTraitSet(), inputs);
    }

    /** The largest parts of an expression that are predicates with the clock. */
    private static List<RexNode> predicatesIn(RexNode expression) {
        if (!ClockComparison.readsClock(expression)) {
            return List.of();
        } else if (SqlTypeUtil.isBoolean(expression.getType())) {
            return List.of(expression);
        }
        return expression instanceof RexCall call
                ? call.getOperands().stream()
                        .flatMap(operand -> predicatesIn(operand).stream())
                        .toList()
                : List.of();
    }

    /** Whether the rewrite of a join has each of its inputs twice, so that they must give the same rows both times. */
    public static boolean readsInputsTwice(Join join) {
        return ClockJoins.goesByPairs(join);
    }

    static RelNode filter(RelNode input, List<RexNode> conjuncts) {
        Map<Boolean, List<RexNode>> timed =
                conjuncts.stream().collect(Collectors.partitioningBy(each -> changesOnTime(each, input)));
        RelNode rest = Rexes.filter(input, timed.getOrDefault(false, List.of()));
        List<RexNode> changing = timed.getOrDefault(true, List.of());
        return changing.isEmpty()
                ? rest
                : new ClockTest(rest, Rexes.and(input.getCluster().getRexBuilder(), changing), false);
    }

    private static RelNode project(Project project) {
        List<RexNode> predicates = project.getProjects().stream()
                .flatMap(each -> predicatesIn(each).stream())
                .filter(each -> changesOnTime(each, project.getInput()))
                .distinct()
                .toList();
        int width = Rexes.width(project.getInput());
        RexShuttle toColumns = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                int place = predicates.indexOf(call);
                return place < 0 ? super.visitCall(call) : new RexInputRef(width + place, call.getType());
            }
        };
        return project.copy(
                project.getTraitSet(),
                mark(project.getInput(), predicates),
                toColumns.apply(project.getProjects()),
                project.getRowType());
    }

    /** The input with one more column for each predicate. */
    static RelNode mark(RelNode input, List<RexNode> predicates) {
        RelNode marked = input;
        for (RexNode predicate : predicates) {
            marked = new ClockTest(marked, predicate, true);
        }
        return marked;
    }

    private static boolean changesOnTime(RexNode predicate, RelNode input) {
        return ClockComparison.readsClock(predicate)
                && !Lookups.areMomentary(input)
                && !(Lookups.areLookups(input) && Lookups.readsOnlyTables(predicate, input));
    }
}
