package io.felucca.planner.rule;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.function.Routines;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * In a query with slow calls, filters and computes before a tumbling or hopping window. Each frame is then looked at
 * once, as it comes, and the window holds only what is left of it.
 *
 * <pre>
 * Filter(door = 'A' AND DETECT(frame) > 0.5)        Window(30 seconds, slide 30 seconds)
 *   Window(30 seconds, slide 30 seconds)       =>     Filter(door = 'A' AND DETECT(frame) > 0.5)
 * </pre>
 *
 * A window with no rows makes no report, so rows are dropped early only where no rows would give no answer anyway. A
 * window that is shorter than its slide leaves rows out, so slow calls stay above it.
 */
final class SlowCallsBelowPeriodicWindow {
    private final Predicate<RexNode> deterministic;

    private SlowCallsBelowPeriodicWindow(Predicate<RexNode> deterministic) {
        this.deterministic = deterministic;
    }

    /** Rewrites an answer that is reported whole at each boundary. */
    static RelNode apply(RelNode answer, Predicate<RexNode> deterministic) {
        return SlowCalls.areAtOrBelow(answer)
                ? new SlowCallsBelowPeriodicWindow(deterministic).rewrite(answer, true)
                : answer;
    }

    private RelNode rewrite(RelNode rel, boolean mayDrop) {
        boolean inputsMayDrop = mayDrop && givesNothingForNothing(rel);
        List<RelNode> inputs = rel.getInputs().stream()
                .map(input -> rewrite(input, inputsMayDrop))
                .toList();
        RelNode node = inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
        if (inputs.size() != 1
                || !(inputs.get(0) instanceof StreamWindow window
                        && window.spec() instanceof WindowSpec.Periodic spec)) {
            return node;
        }
        Predicate<RexNode> moves = expression -> deterministic.test(expression)
                && !ClockFunctions.usesBound(expression)
                && (spec.range() >= spec.slide() || !Routines.isSlow(expression));
        if (node instanceof Filter filter && mayDrop) {
            Map<Boolean, List<RexNode>> below =
                    Rexes.conjuncts(filter.getCondition()).stream().collect(Collectors.partitioningBy(moves));
            return Rexes.filter(
                    window.over(Rexes.filter(window.getInput(), below.getOrDefault(true, List.of())), spec),
                    below.getOrDefault(false, List.of()));
        }
        boolean movable = node instanceof Project || (node instanceof FlatMap flatMap && (mayDrop || flatMap.pads()));
        return movable && SlowCalls.expressions(node).stream().allMatch(moves)
                ? window.over(node.copy(node.getTraitSet(), List.of(window.getInput())), spec)
                : node;
    }

    private static boolean givesNothingForNothing(RelNode rel) {
        return rel instanceof Filter
                || rel instanceof Project
                || rel instanceof FlatMap
                || rel instanceof TopK
                || (rel instanceof Join join && join.getJoinType() == JoinRelType.INNER)
                || (rel instanceof Aggregate aggregate
                        && aggregate.getGroupSets().stream().noneMatch(ImmutableBitSet::isEmpty));
    }
}
