package io.felucca.sql.continuous;

import io.felucca.planner.rel.ReportBounds;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.runtime.report.AppendBounds;
import io.felucca.runtime.report.WholeAnswer;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** The bounds of reports. An answer that is yet to be reported is first taken whole at each boundary. */
final class BoundsLowering implements Lowering<ReportBounds> {
    @Override
    public Class<ReportBounds> type() {
        return ReportBounds.class;
    }

    @Override
    public int compile(ReportBounds bounds, Compilation compilation) {
        RelNode input = bounds.getInput();
        int reports = compilation.compile(input);
        if (!bounds.ofReports()) {
            boolean inOrder = StreamProperties.retraction(input) != Retraction.ANY_ORDER;
            reports = compilation.add(new WholeAnswer.Spec(Compilation.types(input), inOrder, true), reports);
        }
        return compilation.add(new AppendBounds.Spec(Compilation.types(bounds), !bounds.ofReports()), reports);
    }

    @Override
    public Line explain(ReportBounds bounds, List<String> in) {
        List<String> columns = new ArrayList<>(in);
        columns.addAll(List.of("WINDOW_START()", "WINDOW_END()"));
        return new Line("With each report's bounds", columns);
    }
}
