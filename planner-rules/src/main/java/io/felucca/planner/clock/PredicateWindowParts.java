package io.felucca.planner.clock;

import com.google.common.collect.ImmutableSet;
import io.felucca.planner.rel.Hold;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * {@code WINDOW (predicate) KEY (keys) FOR T} as it was written. The window's own node takes the part of the predicate
 * that the row and the clock decide, so it keeps no row that can never satisfy that part again. What depends on a table
 * or a context is a filter above it.
 *
 * <pre>
 *                                                          Hold(k, T)
 * WINDOW (t > NOW() AND v > CONTEXT('top'))         =>       Filter(v > CONTEXT('top'))
 *   KEY (k) FOR T                                              Window(t > NOW(), key k)
 * </pre>
 *
 * @param variables by which the predicate's subqueries read the row
 * @param holdMillis 0 if there is no FOR
 */
public record PredicateWindowParts(
        RexNode predicate, Set<CorrelationId> variables, List<Integer> keys, long holdMillis) {
    /** The window over a stream's rows. The test says whether an expression gives equal values for equal rows. */
    public RelNode over(RelNode rows, Predicate<RexNode> deterministic) {
        RexBuilder builder = rows.getCluster().getRexBuilder();
        List<RexNode> own = new ArrayList<>();
        List<RexNode> timed = new ArrayList<>();
        List<RexNode> rest = new ArrayList<>();
        for (RexNode conjunct : Rexes.conjuncts(predicate)) {
            if (RexUtil.SubQueryFinder.find(conjunct) != null
                    || !deterministic.test(ClockComparison.withoutClock(conjunct, builder))) {
                rest.add(conjunct);
            } else {
                (keys.isEmpty() && ClockComparison.readsClock(conjunct) ? timed : own).add(conjunct);
            }
        }
        RelNode held =
                Rexes.filter(new StreamWindow(rows, new WindowSpec.Predicate(Rexes.and(builder, own), keys)), timed);
        if (!rest.isEmpty()) {
            held = LogicalFilter.create(held, Rexes.and(builder, rest), ImmutableSet.copyOf(variables));
        }
        // With no key, each row waits by itself. Equal rows have one ROWTIME, and so wait alike.
        return holdMillis == 0
                ? held
                : new Hold(held, keys.isEmpty() ? Rexes.range(0, Rexes.width(held)) : keys, holdMillis);
    }
}
