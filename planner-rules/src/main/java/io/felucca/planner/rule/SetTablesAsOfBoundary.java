package io.felucca.planner.rule;

import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * In a set operation whose windows are all periodic, tables too are seen as of the last boundary.
 *
 * <pre>
 * Minus                       Minus
 *   Window(periodic)    =>      Window(periodic)
 *   table                       AsOfBoundary
 *                                 table
 * </pre>
 */
final class SetTablesAsOfBoundary extends Rewrite<SetOp> {
    SetTablesAsOfBoundary() {
        super(SetOp.class, "SetTablesAsOfBoundary");
    }

    @Override
    @Nullable
    RelNode rewrite(SetOp operation, RelBuilder builder) {
        var windows = StreamProperties.periodicWindows(operation);
        List<RelNode> inputs = operation.getInputs().stream()
                .map(input ->
                        windows.isEmpty() || !JoinProperties.isTables(input) || input.stripped() instanceof AsOfBoundary
                                ? input
                                : new AsOfBoundary(input, windows))
                .toList();
        return inputs.equals(operation.getInputs()) ? null : operation.copy(operation.getTraitSet(), inputs);
    }
}
