package io.felucca.planner.rel;

import io.felucca.session.Relation;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The rows that a subquery reports, read as a stream: its columns, then ROWTIME. The subquery is planned as a query of
 * its own and is no input of this node, so no rule and no property looks into it.
 */
public final class SubqueryScan extends StreamScan {
    /**
     * A subquery as it was written. Scans that share one object read the same rows.
     *
     * @param line where it starts in the query's text, as does {@code column}
     */
    public record Query(RelNode rel, Form form, int line, int column) {}

    private final Query query;

    public SubqueryScan(RelOptCluster cluster, Relation stream, RelDataType rowType, Query query) {
        super(cluster, stream, rowType);
        this.query = query;
    }

    public Query query() {
        return query;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("subquery", query.rel().getId());
    }
}
