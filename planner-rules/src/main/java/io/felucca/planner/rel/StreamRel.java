package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** A node of Felucca's own, which states the properties that {@link StreamProperties} works out for Calcite's. */
public interface StreamRel extends RelNode {
    Retraction retraction();

    /** Every expression that the node evaluates. */
    default List<RexNode> expressions() {
        return List.of();
    }
}
