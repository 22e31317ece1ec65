package io.felucca.planner.rule;

import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * An inner join of streams with no windows, whose condition bounds their times, keeps a row only while it can still
 * match. Its answer only grows, so the rows that leave those windows are not reported.
 *
 * <pre>
 *                                              Report(entering)
 * Join(b.ts BETWEEN a.ts AND a.ts + 9)           Join(the same)
 *   a                                     =>       Window(range 10)
 *   b                                                a
 *                                                  Window(range 1)
 *                                                    b
 * </pre>
 */
final class BoundJoinByTime extends Rewrite<LogicalJoin> {
    BoundJoinByTime() {
        super(LogicalJoin.class, "BoundJoinByTime");
    }

    @Override
    @Nullable
    RelNode rewrite(LogicalJoin join, RelBuilder builder) {
        if (join.getJoinType() != JoinRelType.INNER
                || !join.getInputs().stream().allMatch(BoundJoinByTime::isOneStream)) {
            return null;
        }
        TimeBounds bounds = new TimeBounds(join);
        List<RelNode> windows = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            RelNode input = join.getInput(side);
            bounds.reach(side)
                    .flatMap(reach -> TimeBounds.delay(input, reach.column()).map(delay -> reach.millis() - delay))
                    .ifPresent(millis ->
                            windows.add(new StreamWindow(input, new WindowSpec.Range(Math.max(0, millis) + 1))));
        }
        return windows.size() < 2 ? null : new Report(join.copy(join.getTraitSet(), windows), Report.Kind.ENTERING);
    }

    /** Such rows arrive at their own time, unlike those of another join of streams. */
    private static boolean isOneStream(RelNode input) {
        return StreamProperties.hasNoWindow(input)
                && StreamProperties.find(input, StreamScan.class).size() == 1;
    }
}
