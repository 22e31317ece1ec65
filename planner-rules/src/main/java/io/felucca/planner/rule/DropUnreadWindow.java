package io.felucca.planner.rule;

import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Every row enters a row window, so if only entering rows are reported there is no need to keep any.
 *
 * <pre>
 * Report(entering)
 *   Window(rows)      =>   s
 *     s
 * </pre>
 */
final class DropUnreadWindow extends Rewrite<Report> {
    DropUnreadWindow() {
        super(Report.class, "DropUnreadWindow");
    }

    @Override
    @Nullable
    RelNode rewrite(Report report, RelBuilder builder) {
        RelNode input = report.getInput().stripped();
        if (report.kind() != Report.Kind.ENTERING) {
            return null;
        } else if (input instanceof StreamWindow window && window.spec() instanceof WindowSpec.Rows) {
            return window.getInput();
        }
        return StreamProperties.isInsertOnly(input) ? input : null;
    }
}
