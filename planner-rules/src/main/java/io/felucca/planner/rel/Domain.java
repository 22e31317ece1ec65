package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.Map;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The distinct values that outer rows give to a subquery. It belongs to the nearest {@link SubqueryJoin} on whose right
 * side it stands.
 */
public final class Domain extends AbstractRelNode implements StreamRel {
    private final Map<Integer, Long> delays;

    /** {@code delays} says, for each column that is known to be a time, how long after it a value can enter. */
    public Domain(RelOptCluster cluster, RelDataType rowType, Map<Integer, Long> delays) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.rowType = rowType;
        this.delays = delays;
    }

    public Map<Integer, Long> delays() {
        return delays;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).itemIf("delays", delays, !delays.isEmpty());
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
