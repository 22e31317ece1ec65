package io.felucca.planner.rule;

import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Between boundaries, a periodic window sees tables as of the last one.
 *
 * <pre>
 * Join                        Join
 *   Window(periodic)    =>      Window(periodic)
 *   table                       AsOfBoundary
 *                                 table
 * </pre>
 */
final class TablesAsOfBoundary extends Rewrite<LogicalJoin> {
    TablesAsOfBoundary() {
        super(LogicalJoin.class, "TablesAsOfBoundary");
    }

    @Override
    @Nullable
    RelNode rewrite(LogicalJoin join, RelBuilder builder) {
        for (int side = 0; side < 2; side++) {
            RelNode tables = join.getInput(side);
            List<WindowSpec.Reporting> windows = StreamProperties.periodicWindows(join.getInput(1 - side));
            if (!windows.isEmpty() && JoinProperties.isTables(tables) && !(tables.stripped() instanceof AsOfBoundary)) {
                List<RelNode> inputs = new ArrayList<>(join.getInputs());
                inputs.set(side, new AsOfBoundary(tables, windows));
                return join.copy(join.getTraitSet(), inputs);
            }
        }
        return null;
    }
}
