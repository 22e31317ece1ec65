package io.felucca.planner.rule;

import io.felucca.planner.rel.Report;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projects only what is reported. For entering rows this skips the rows that leave; for periodic reports
 * it lets expressions see the report's bounds.
 *
 * <pre>
 * Report               Project
 *   Project      =>      Report
 * </pre>
 */
final class ReportBelowCalculation extends Rewrite<Report> {
    ReportBelowCalculation() {
        super(Report.class, "ReportBelowCalculation");
    }

    @Override
    @Nullable
    RelNode rewrite(Report report, RelBuilder builder) {
        RelNode input = report.getInput().stripped();
        if ((report.kind() == Report.Kind.ENTERING || report.kind() == Report.Kind.AT_BOUNDARIES)
                && (input instanceof Filter || input instanceof Project)) {
            return input.copy(input.getTraitSet(), List.of(new Report(input.getInput(0), report.kind())));
        }
        return null;
    }
}
