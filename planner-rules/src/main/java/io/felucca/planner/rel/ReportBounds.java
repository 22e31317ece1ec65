package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Its input as of each periodic report, with the report's start and end as two more columns. The input is either the
 * reports themselves, or an answer that is yet to be reported.
 */
public final class ReportBounds extends SingleRel implements StreamRel {
    private final boolean ofReports;

    public ReportBounds(RelNode input, boolean ofReports) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.ofReports = ofReports;
    }

    public boolean ofReports() {
        return ofReports;
    }

    @Override
    protected RelDataType deriveRowType() {
        return withBounds(getInput());
    }

    /** A node's columns, and then a window's two bounds. */
    static RelDataType withBounds(RelNode rel) {
        return rel.getCluster()
                .getTypeFactory()
                .builder()
                .addAll(rel.getRowType().getFieldList())
                .add("window_start", SqlTypeName.TIMESTAMP, 3)
                .nullable(true)
                .add("window_end", SqlTypeName.TIMESTAMP, 3)
                .nullable(true)
                .uniquify()
                .build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new ReportBounds(sole(inputs), ofReports);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("ofReports", ofReports);
    }

    @Override
    public Retraction retraction() {
        return ofReports ? Retraction.NEVER : Retraction.IN_ORDER;
    }
}
