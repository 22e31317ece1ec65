package io.felucca.planner.rel;

import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;

/** Tells when rows arrive already sorted, so that what is said of one stays true when the next comes. */
public final class ArrivalOrder {
    private ArrivalOrder() {}

    /** Whether a tree only gains rows, each of which sorts after those before it or ties with them. */
    public static boolean follows(RelNode rel, List<RelFieldCollation> order) {
        return StreamProperties.isInsertOnly(rel)
                && order.stream()
                        .allMatch(key -> !key.getDirection().isDescending() && isTime(rel, key.getFieldIndex(), false));
    }

    /** Whether a key is the rising time of a tree's streams. Among several, the rows of one that was idle may be behind. */
    public static boolean followsTime(RelNode rel, RelFieldCollation key) {
        return !key.getDirection().isDescending() && isTime(rel, key.getFieldIndex(), true);
    }

    /** Whether a column is the time of the one stream, or of several, whose rows a tree passes on as they are released. */
    private static boolean isTime(RelNode tree, int column, boolean several) {
        RelNode rel = tree.stripped();
        if (rel instanceof StreamScan scan) {
            return scan.isInOrderOf(column);
        } else if (rel instanceof Project project) {
            return project.getProjects().get(column) instanceof RexInputRef source
                    && isTime(project.getInput(), source.getIndex(), several);
        } else if (rel instanceof Union union && several) {
            return union.getInputs().stream().allMatch(input -> isTime(input, column, true));
        }
        boolean passes = rel instanceof Filter
                || JoinProperties.isLookup(rel)
                || rel instanceof FlatMap
                || rel instanceof Sample
                || rel instanceof SharedRows
                || rel instanceof TopK
                || rel instanceof Over
                || (rel instanceof StreamWindow window && window.spec() instanceof WindowSpec.Unbounded);
        return passes
                && column < rel.getInput(0).getRowType().getFieldCount()
                && isTime(rel.getInput(0), column, several);
    }
}
