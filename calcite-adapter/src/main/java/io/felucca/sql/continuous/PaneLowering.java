package io.felucca.sql.continuous;

import io.felucca.planner.rel.PaneAggregate;
import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.runtime.aggregate.Grouping;
import io.felucca.runtime.aggregate.Panes;
import io.felucca.runtime.calc.Calc;
import io.felucca.sql.codegen.ExpressionText;
import java.util.List;

/** An aggregate over a periodic window. */
final class PaneLowering implements Lowering<PaneAggregate> {
    @Override
    public Class<PaneAggregate> type() {
        return PaneAggregate.class;
    }

    @Override
    public int compile(PaneAggregate panes, Compilation compilation) {
        PaneAggregate.Work work = panes.work();
        Calc.Spec calc = new Calculations(panes.getInput(), work.condition(), work.projects()).spec(compilation);
        Grouping grouping = new Grouping(
                Compilation.types(panes),
                List.copyOf(work.keys().toList()),
                compilation.keep(
                        AccumulatorWriter.write(work.projected(), work.keys(), work.calls(), Retraction.NEVER)));
        return compilation.add(
                new Panes.Spec(WindowLowering.period(work.window()), calc, grouping),
                compilation.compile(panes.getInput()));
    }

    @Override
    public Line explain(PaneAggregate panes, List<String> in) {
        PaneAggregate.Work work = panes.work();
        String where = work.condition().isAlwaysTrue() ? "" : " where " + ExpressionText.of(work.condition(), in);
        String over = " over " + WindowText.of(work.window(), in) + ", in panes of "
                + Explanation.duration(work.window().pane());
        return AggregateLowering.line(
                "Report", work.keys(), work.calls(), Explanation.texts(work.projects(), in), where + over);
    }
}
