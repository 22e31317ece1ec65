package io.felucca.planner.clock;

import io.felucca.planner.rel.Expiry;
import io.felucca.planner.rel.ImpliedAggregate;
import io.felucca.planner.rel.IntervalJoin;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.Over;
import io.felucca.planner.rel.PatternMatch;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Minus;

/**
 * Under {@code state_ttl}, shows where rows leave with their idle keys: above each keyed node whose input only grows.
 *
 * <pre>
 * Aggregate(by k)        Expiry
 *   s               =>     Aggregate(by k)
 *                            s
 * </pre>
 *
 * Rows that a lookup, a window or a pattern has taken as a stream's cannot leave, so their keys are only forgotten.
 */
public final class IdleKeysLeave {
    private IdleKeysLeave() {}

    /** Rewrites an answer whose lookups have been found. */
    public static RelNode apply(RelNode answer, long millis) {
        return apply(answer, millis, false);
    }

    private static RelNode apply(RelNode tree, long millis, boolean mustGrow) {
        boolean inputsMustGrow = takesStream(tree) || (mustGrow && !(tree instanceof Report));
        List<RelNode> inputs = tree.getInputs().stream()
                .map(input -> apply(input, millis, inputsMustGrow))
                .toList();
        RelNode rel = inputs.equals(tree.getInputs()) ? tree : tree.copy(tree.getTraitSet(), inputs);
        return !mustGrow && hasRowsByKey(rel) && appliesTo(rel) ? new Expiry(rel, millis) : rel;
    }

    /** Whether a node's keys are the query's own, and nothing else bounds them, since its inputs are rows that never leave. */
    public static boolean appliesTo(RelNode rel) {
        boolean implied = rel instanceof ImpliedAggregate
                || (rel instanceof TopK top && top.spec().isLimit());
        return !implied
                && StreamProperties.readsStream(rel)
                && rel.getInputs().stream().allMatch(StreamProperties::isInsertOnly);
    }

    private static boolean takesStream(RelNode rel) {
        return rel instanceof StreamWindow
                || rel instanceof IntervalJoin
                || JoinProperties.isLookup(rel)
                || (rel instanceof PatternMatch && StreamProperties.isInsertOnly(rel));
    }

    private static boolean hasRowsByKey(RelNode rel) {
        if (rel instanceof StreamWindow window) {
            return window.spec() instanceof WindowSpec.Predicate || window.spec() instanceof WindowSpec.PartitionedRows;
        }
        return (rel instanceof Aggregate aggregate && aggregate.getGroupCount() > 0)
                || (rel instanceof TopK top && !top.spec().partition().isEmpty())
                || (rel instanceof Over && !StreamProperties.isInsertOnly(rel))
                || rel instanceof Intersect
                || rel instanceof Minus;
    }
}
