package io.felucca.planner.rule;

import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.Sample;
import io.felucca.planner.rel.SharedRows;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Filters, samples, projects and unnests rows before a window in which a row's stay depends on its time alone. The
 * window then holds less, and each row is evaluated once rather than as it enters and again as it leaves.
 *
 * <pre>
 * Filter(v > 1)             Window(range)
 *   Window(range)     =>      Filter(v > 1)
 * </pre>
 */
final class CalculateBelowWindow extends Rewrite<SingleRel> {
    CalculateBelowWindow() {
        super(SingleRel.class, "CalculateBelowWindow");
    }

    @Override
    @Nullable
    RelNode rewrite(SingleRel calculation, RelBuilder builder) {
        if ((calculation instanceof Filter
                        || calculation instanceof Project
                        || calculation instanceof FlatMap
                        || calculation instanceof SharedRows
                        || calculation instanceof Sample)
                && calculation.getInput().stripped() instanceof StreamWindow window
                && (window.spec() instanceof WindowSpec.Range
                        || window.spec() instanceof WindowSpec.Now
                        || window.spec() instanceof WindowSpec.Unbounded)) {
            return new StreamWindow(
                    calculation.copy(calculation.getTraitSet(), List.of(window.getInput())), window.spec());
        }
        return null;
    }
}
