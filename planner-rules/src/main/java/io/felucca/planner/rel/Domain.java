package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The distinct values that outer rows give to a subquery. It belongs to the nearest {@link SubqueryJoin} on whose right
 * side it stands.
 */
public final class Domain extends AbstractRelNode implements StreamRel {
    public Domain(RelOptCluster cluster, RelDataType rowType) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.rowType = rowType;
    }

    /** Whether a tree depends on outer rows that are not part of it. */
    public static boolean isIn(RelNode tree) {
        RelNode rel = tree.stripped();
        if (rel instanceof SubqueryJoin join) {
            return isIn(join.getLeft());
        }
        return rel instanceof Domain || rel.getInputs().stream().anyMatch(Domain::isIn);
    }

    @Override
    public Retraction retraction() {
        return Retraction.ANY_ORDER;
    }
}
