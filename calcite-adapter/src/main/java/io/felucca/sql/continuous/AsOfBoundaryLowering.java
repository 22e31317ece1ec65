package io.felucca.sql.continuous;

import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.runtime.window.BoundaryGate;
import io.felucca.runtime.window.Period;
import java.util.List;

/** Tables that are joined to periodic windows. */
final class AsOfBoundaryLowering implements Lowering<AsOfBoundary> {
    @Override
    public Class<AsOfBoundary> type() {
        return AsOfBoundary.class;
    }

    @Override
    public int compile(AsOfBoundary asOf, Compilation compilation) {
        List<Period> periods = asOf.windows().stream()
                .filter(WindowSpec.Periodic.class::isInstance)
                .map(window -> WindowLowering.period((WindowSpec.Periodic) window))
                .toList();
        return compilation.add(
                new BoundaryGate.Spec(
                        Compilation.types(asOf),
                        periods,
                        periods.size() < asOf.windows().size()),
                compilation.compile(asOf.getInput()));
    }

    @Override
    public Line explain(AsOfBoundary asOf, List<String> in) {
        return new Line("As of the last boundary", in);
    }
}
