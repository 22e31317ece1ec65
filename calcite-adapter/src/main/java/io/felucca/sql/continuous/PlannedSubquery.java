package io.felucca.sql.continuous;

import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.SubqueryScan;
import io.felucca.planner.rule.Trees;
import io.felucca.runtime.flow.Stamp;
import io.felucca.runtime.report.Limit;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** A {@link SubqueryScan} whose subquery has been through the planner. */
final class PlannedSubquery extends StreamScan {
    /** A subquery's rewritten tree, after how many rows it ends, and which times its rows take. */
    record Result(RelNode rel, Limit limit, Stamp stamp) {}

    private final SubqueryScan written;
    private final Result result;

    private PlannedSubquery(SubqueryScan scan, Result result) {
        super(scan.getCluster(), scan.stream(), scan.getRowType());
        this.written = scan;
        this.result = result;
    }

    /** A tree with each of its subqueries planned, once however often it is read. */
    static RelNode planAll(RelNode tree, Function<SubqueryScan.Query, Result> planner) {
        Map<SubqueryScan.Query, Result> planned = new HashMap<>();
        return Trees.fromLeaves(
                tree,
                rel -> rel instanceof SubqueryScan scan
                        ? new PlannedSubquery(scan, planned.computeIfAbsent(scan.query(), planner))
                        : rel);
    }

    Result result() {
        return result;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("subquery", result.rel().getId());
    }

    @Override
    public boolean isInOrderOf(int column) {
        return written.isInOrderOf(column);
    }
}
