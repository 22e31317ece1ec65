package io.felucca.planner.rel;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.session.Relation;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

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

    @Override
    public boolean isInOrderOf(int column) {
        return super.isInOrderOf(column) || (query.form() == Form.PLAIN && isRisingBound(query.rel(), column, false));
    }

    /**
     * Whether a column of an insert-only query is a bound of its reports, whose windows are all of fixed times.
     *
     * @param aggregated whether the rows are aggregated above, which is insert-only just if each window is reported as it closes
     */
    private static boolean isRisingBound(RelNode rel, int column, boolean aggregated) {
        if (rel instanceof Project project) {
            RexNode value = project.getProjects().get(column);
            return value instanceof RexInputRef source
                    ? isRisingBound(project.getInput(), source.getIndex(), aggregated)
                    : ClockFunctions.isBound(value)
                            && StreamProperties.periodicWindows(rel).stream()
                                    .allMatch(WindowSpec.Periodic.class::isInstance);
        } else if (rel instanceof Aggregate aggregate) {
            return Aggregate.isSimple(aggregate)
                    && column < aggregate.getGroupCount()
                    && isRisingBound(
                            aggregate.getInput(),
                            aggregate.getGroupSet().nth(column),
                            aggregated || !aggregate.getAggCallList().isEmpty());
        } else if (rel instanceof WindowTable table) {
            return aggregated
                    && table.windows() instanceof WindowSpec.Periodic
                    && column >= table.getInput().getRowType().getFieldCount();
        }
        return rel instanceof Filter && isRisingBound(rel.getInput(0), column, aggregated);
    }
}
