package io.felucca.planner.rule;

import io.felucca.planner.rel.Ranking;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamProperties;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the groups of each periodic report afresh. The aggregate is then reported directly, and so can keep panes in
 * place of the window's rows.
 *
 * <pre>
 * Report(at boundaries)        TopK(per report)
 *   TopK                 =>      Report(at boundaries)
 *     Aggregate                    Aggregate
 * </pre>
 */
final class ReportBelowRanking extends Rewrite<Report> {
    ReportBelowRanking() {
        super(Report.class, "ReportBelowRanking");
    }

    @Override
    @Nullable
    RelNode rewrite(Report report, RelBuilder builder) {
        return report.kind() == Report.Kind.AT_BOUNDARIES
                        && report.getInput().stripped() instanceof Ranking ranking
                        && ranksGroups(ranking)
                ? ranking.perReport(new Report(ranking.getInput(0), report.kind()))
                : null;
    }

    private static boolean ranksGroups(RelNode ranking) {
        RelNode input = StreamProperties.belowCalculations(ranking.getInput(0));
        return input instanceof Aggregate || (input instanceof Ranking && ranksGroups(input));
    }
}
