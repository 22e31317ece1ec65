package io.felucca.sql.continuous;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.runtime.flow.Stamp;
import org.apache.calcite.rel.RelNode;

/** Chooses the times that a result's rows take when they are read as a stream. */
final class Stamps {
    private Stamps() {}

    /** The stamp for an answer as it was written. */
    static Stamp of(RelNode answer) {
        return StreamProperties.periodicWindows(answer).isEmpty() ? Stamp.AT_CHANGE : Stamp.BEFORE_BOUNDARY;
    }
}
