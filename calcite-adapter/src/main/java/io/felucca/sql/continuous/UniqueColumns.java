package io.felucca.sql.continuous;

import io.felucca.sql.analyze.AnalyzedQuery;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexUtil;

/** Tells whether a table's primary key is a query's own, so that each of its changes names one row there. */
public final class UniqueColumns {
    private UniqueColumns() {}

    /** The columns that identify a row of the answer: a keyed result's key, or that of the one table that it reads. */
    public static Optional<List<Integer>> keyOf(AnalyzedQuery query, ContinuousPlan plan) {
        return plan.keyed() ? Optional.of(plan.keyColumns()) : tableKey(query.rel());
    }

    /** Whether some columns are the key, with nothing else but constants. */
    public static boolean matches(AnalyzedQuery query, List<Integer> key, List<Integer> columns) {
        return columns.containsAll(key)
                && columns.stream().allMatch(column -> key.contains(column) || isConstant(query.rel(), column));
    }

    private static boolean isConstant(RelNode rel, int column) {
        return rel instanceof Project project
                && RexUtil.isLiteral(project.getProjects().get(column), true);
    }

    private static Optional<List<Integer>> tableKey(RelNode rel) {
        if (rel instanceof TableScan scan) {
            return Optional.of(ScanLowering.relation(scan).primaryKey()).filter(key -> !key.isEmpty());
        } else if (rel instanceof Filter filter) {
            return tableKey(filter.getInput());
        } else if (rel instanceof Project project) {
            List<Integer> sources = project.getProjects().stream()
                    .map(expression -> expression instanceof RexInputRef column ? column.getIndex() : -1)
                    .toList();
            return tableKey(project.getInput())
                    .filter(sources::containsAll)
                    .map(key -> key.stream().map(sources::indexOf).toList());
        }
        return Optional.empty();
    }
}
