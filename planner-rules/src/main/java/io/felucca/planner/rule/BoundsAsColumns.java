package io.felucca.planner.rule;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.PeriodicWindows;
import io.felucca.planner.rel.ReportBounds;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Gives a report's bounds, as columns, to a filter or projection that cannot work them out from the clock: one that is
 * inside the answer, or whose windows vary in length. The answer must be reported whole, and its windows be leading.
 *
 * <pre>
 * Project(WINDOW_START(), v)        Project($1, v)
 *   input(v)                   =>     ReportBounds
 *                                       input(v)
 * </pre>
 */
final class BoundsAsColumns extends Rewrite<SingleRel> {
    BoundsAsColumns() {
        super(SingleRel.class, "BoundsAsColumns");
    }

    @Override
    @Nullable
    RelNode rewrite(SingleRel calculation, RelBuilder builder) {
        if (!(calculation instanceof Filter || calculation instanceof Project)
                || StreamProperties.expressions(calculation).stream().noneMatch(ClockFunctions::usesBound)
                || PeriodicWindows.in(calculation).stream().noneMatch(StreamWindow::isLeading)) {
            return null;
        }
        RelNode input = calculation.getInput();
        int width = Rexes.width(input);
        RelNode bounded = new ReportBounds(input, BoundsFromClock.isReports(input));
        RexShuttle toColumns = new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                int column = call.getOperator().equals(ClockFunctions.WINDOW_START) ? width : width + 1;
                return ClockFunctions.isBound(call) ? new RexInputRef(column, call.getType()) : super.visitCall(call);
            }
        };
        List<RexNode> replaced = toColumns.apply(StreamProperties.expressions(calculation));
        return calculation instanceof Filter
                ? Rexes.select(Rexes.filter(bounded, replaced), Rexes.range(0, width))
                : Rexes.project(bounded, replaced, calculation.getRowType().getFieldNames());
    }
}
