package io.felucca.sql.continuous;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.runtime.flow.Stamp;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Chooses the times that a result's rows take when they are read as a stream. */
final class Stamps {
    private Stamps() {}

    /** The stamp for an answer as it was written. */
    static Stamp of(RelNode answer) {
        List<WindowSpec.Reporting> windows = StreamProperties.periodicWindows(answer);
        if (windows.isEmpty() || !windows.stream().allMatch(WindowSpec.Reporting::excludesBoundary)) {
            return Stamp.AT_CHANGE;
        }
        return windows.stream().anyMatch(WindowSpec.Triggered.class::isInstance)
                ? Stamp.BEFORE_TRIGGER
                : Stamp.BEFORE_BOUNDARY;
    }
}
