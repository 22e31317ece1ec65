package io.felucca.planner.rel;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.session.Relation;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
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

    private record Bound(WindowSpec.Periodic window, boolean isStart) {}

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
        return super.isInOrderOf(column) || bound(column).isPresent();
    }

    /** How long after the time in a column each row arrives, if that is a bound of the row's report. */
    public Optional<Long> delayOfBound(int column) {
        // A report is stamped one millisecond before its end.
        return bound(column)
                .filter(bound -> !bound.isStart() || bound.window().zone() == null)
                .map(bound -> (bound.isStart() ? bound.window().range() : 0) - 1);
    }

    private Optional<Bound> bound(int column) {
        return query.form() == Form.PLAIN && column < query.rel().getRowType().getFieldCount()
                ? bound(query.rel(), column, false)
                : Optional.empty();
    }

    /**
     * The bound of its reports that a column of an insert-only query is, if its windows are all of fixed times.
     *
     * @param aggregated whether the rows are aggregated above, which is insert-only just if each window is reported as it closes
     */
    private static Optional<Bound> bound(RelNode rel, int column, boolean aggregated) {
        if (rel instanceof Project project) {
            RexNode value = project.getProjects().get(column);
            if (value instanceof RexInputRef source) {
                return bound(project.getInput(), source.getIndex(), aggregated);
            }
            List<WindowSpec.Reporting> windows = StreamProperties.periodicWindows(rel);
            return windows.stream()
                    .findFirst()
                    .filter(first -> ClockFunctions.isBound(value)
                            && windows.stream().allMatch(WindowSpec.Periodic.class::isInstance))
                    .map(first -> new Bound(
                            (WindowSpec.Periodic) first,
                            ((RexCall) value).getOperator().equals(ClockFunctions.WINDOW_START)));
        } else if (rel instanceof Aggregate aggregate) {
            return Aggregate.isSimple(aggregate) && column < aggregate.getGroupCount()
                    ? bound(
                            aggregate.getInput(),
                            aggregate.getGroupSet().nth(column),
                            aggregated || !aggregate.getAggCallList().isEmpty())
                    : Optional.empty();
        } else if (rel instanceof WindowTable table) {
            int start = table.getInput().getRowType().getFieldCount();
            return aggregated && table.windows() instanceof WindowSpec.Periodic window && column >= start
                    ? Optional.of(new Bound(window, column == start))
                    : Optional.empty();
        }
        return rel instanceof Filter ? bound(rel.getInput(0), column, aggregated) : Optional.empty();
    }
}
