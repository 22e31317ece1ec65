package io.felucca.planner.clock;

import io.felucca.planner.function.ContextFunction;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Rexes;
import io.felucca.planner.rule.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Turns each {@code CONTEXT(...)} into a column of a join with the context's one row. So a change of context is a commit
 * to a table: a window reacts to it, a periodic window sees it at its next boundary, and a stream looks it up.
 *
 * <pre>
 * Filter(v > CONTEXT('top'))        Project(v)
 *   s                          =>     Filter(v > top)
 *                                       Join(true)
 *                                         s
 *                                         top
 * </pre>
 */
public final class ContextJoins {
    private ContextJoins() {}

    /** Calls in any other node than a filter, a projection or a join are left. */
    public static RelNode apply(RelNode tree) {
        return Trees.fromLeaves(tree, rel -> {
            List<RexCall> calls = ContextFunction.callsIn(StreamProperties.expressions(rel));
            if (calls.isEmpty()) {
                return rel;
            }
            return rel instanceof Join join ? join(join, calls) : calculation(rel, calls);
        });
    }

    private static RelNode calculation(RelNode rel, List<RexCall> calls) {
        if (!(rel instanceof Filter || rel instanceof Project)) {
            return rel;
        }
        int width = Rexes.width(rel.getInput(0));
        RelNode input = withContexts(rel.getInput(0), calls);
        RelNode reading = rel.copy(rel.getTraitSet(), List.of(input))
                .accept(ContextFunction.replacing(
                        call -> RexInputRef.of(width + calls.indexOf(call), input.getRowType())));
        return Rexes.select(reading, Rexes.range(0, Rexes.width(rel)));
    }

    private static RelNode join(Join join, List<RexCall> calls) {
        int side = StreamProperties.readsStream(join.getLeft()) ? 0 : 1;
        WiderJoin wider = WiderJoin.of(join, side, rows -> withContexts(rows, calls));
        return wider.on(wider.moved(join.getCondition())
                .accept(ContextFunction.replacing(call -> wider.added(side, calls.indexOf(call)))));
    }

    /** Rows with one more column for each context. A join above [NOW] would take that window's place, so it goes below. */
    private static RelNode withContexts(RelNode rows, List<RexCall> calls) {
        if (!Lookups.isNow(StreamProperties.belowCalculations(rows))) {
            RelNode joined = rows;
            for (RexCall call : calls) {
                RexNode always = rows.getCluster().getRexBuilder().makeLiteral(true);
                RelNode context = ContextFunction.scan(call, rows.getCluster());
                joined = LogicalJoin.create(joined, context, List.of(), always, Set.of(), JoinRelType.INNER);
            }
            return joined;
        }
        RelNode input = withContexts(rows.getInput(0), calls);
        if (!(rows instanceof Project project)) {
            return rows.copy(rows.getTraitSet(), List.of(input));
        }
        List<RexNode> projects = new ArrayList<>(project.getProjects());
        List<String> names = new ArrayList<>(project.getRowType().getFieldNames());
        for (int column = Rexes.width(input) - calls.size(); column < Rexes.width(input); column++) {
            projects.add(RexInputRef.of(column, input.getRowType()));
            names.add(input.getRowType().getFieldNames().get(column));
        }
        return Rexes.project(input, projects, names);
    }
}
