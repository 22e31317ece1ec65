package io.felucca.planner.rule;

import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.SubqueryJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Where an outer query and its subquery have only periodic windows, both see tables as of the last boundary.
 *
 * <pre>
 * SubqueryJoin                SubqueryJoin
 *   Window(periodic)    =>      Window(periodic)
 *   Join                        Join
 *     table                       AsOfBoundary
 *     Domain                        table
 *                                 Domain
 * </pre>
 */
final class SubqueryTablesAsOfBoundary extends Rewrite<SubqueryJoin> {
    SubqueryTablesAsOfBoundary() {
        super(SubqueryJoin.class, "SubqueryTablesAsOfBoundary");
    }

    @Override
    @Nullable
    RelNode rewrite(SubqueryJoin join, RelBuilder builder) {
        var windows = StreamProperties.periodicWindows(join);
        return windows.isEmpty() ? null : gate(join, tables -> new AsOfBoundary(tables, windows));
    }

    /** The node with each largest part of its inputs that is only tables gated, or null if they all are. */
    private static @Nullable RelNode gate(RelNode rel, UnaryOperator<RelNode> gate) {
        List<RelNode> inputs = new ArrayList<>();
        for (RelNode input : rel.getInputs()) {
            RelNode node = input.stripped();
            RelNode gated = null;
            if (JoinProperties.isTables(node)) {
                gated = node instanceof AsOfBoundary ? null : gate.apply(input);
            } else if (Domain.isIn(node)) {
                gated = gate(node, gate);
            }
            inputs.add(gated == null ? input : gated);
        }
        return inputs.equals(rel.getInputs()) ? null : rel.copy(rel.getTraitSet(), inputs);
    }
}
