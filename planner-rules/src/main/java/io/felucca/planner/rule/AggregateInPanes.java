package io.felucca.planner.rule;

import io.felucca.planner.function.PluginAggregate;
import io.felucca.planner.rel.PaneAggregate;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reports a periodic window's aggregates from partial ones, keeping no rows. Each report merges all its panes, so a
 * window of very many is better off adding and removing rows, and so are overlapping windows whose aggregates keep
 * their values. A plug-in's aggregate cannot be merged. A session or UNTIL window is one pane, and merges nothing.
 *
 * <pre>
 * Report(at boundaries)
 *   Aggregate
 *     Project                 PaneAggregate
 *       Filter          =>      s
 *         Window(periodic)
 *           s
 * </pre>
 */
final class AggregateInPanes extends Rewrite<Report> {
    private static final int MOST_PANES = 64;
    private static final Set<String> KEEP_VALUES = Set.of("MEDIAN", "MODE", "ARRAY_AGG", "LISTAGG");

    AggregateInPanes() {
        super(Report.class, "AggregateInPanes");
    }

    @Override
    @Nullable
    RelNode rewrite(Report report, RelBuilder builder) {
        if (report.kind() != Report.Kind.AT_BOUNDARIES
                || !(report.getInput().stripped() instanceof Aggregate aggregate)
                || !Aggregate.isSimple(aggregate)) {
            return null;
        }
        RelNode input = aggregate.getInput().stripped();
        List<RexNode> projects = builder.getRexBuilder().identityProjects(input.getRowType());
        RexNode condition = builder.literal(true);
        if (input instanceof Project project) {
            projects = project.getProjects();
            input = project.getInput().stripped();
        }
        if (input instanceof Filter filter) {
            condition = filter.getCondition();
            input = filter.getInput().stripped();
        }
        // A window holds its keys, which the nodes above it may not want.
        if (input instanceof Project picks && picks.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
            projects = projects.stream()
                    .map(each -> Rexes.substitute(each, picks.getProjects()::get))
                    .toList();
            condition = Rexes.substitute(condition, picks.getProjects()::get);
            input = picks.getInput().stripped();
        }
        if (!(input instanceof StreamWindow window
                && window.spec() instanceof WindowSpec.Reporting spec
                && hasPanes(spec, aggregate))) {
            return null;
        }
        PaneAggregate.Work work = new PaneAggregate.Work(
                spec,
                condition,
                projects,
                aggregate.getInput().getRowType(),
                aggregate.getGroupSet(),
                aggregate.getAggCallList());
        return new PaneAggregate(window.getInput(), work, aggregate.getRowType());
    }

    private static boolean hasPanes(WindowSpec.Reporting window, Aggregate aggregate) {
        if (window instanceof WindowSpec.Periodic periodic) {
            return periodic.hasPanes()
                    && periodic.slide() <= periodic.range()
                    && periodic.range() / periodic.pane() <= MOST_PANES
                    && aggregate.getAggCallList().stream().allMatch(call -> suitsPanes(call, periodic));
        }
        return window instanceof WindowSpec.Session || window instanceof WindowSpec.Until;
    }

    private static boolean suitsPanes(AggregateCall call, WindowSpec.Periodic window) {
        boolean keepsValues = call.isDistinct()
                || !call.getCollation().getKeys().isEmpty()
                || KEEP_VALUES.contains(call.getAggregation().getName());
        return !(call.getAggregation() instanceof PluginAggregate)
                && (!keepsValues || window.range() == window.slide());
    }
}
