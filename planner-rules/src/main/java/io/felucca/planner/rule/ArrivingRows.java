package io.felucca.planner.rule;

import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.ClockTest;
import io.felucca.planner.rel.Hold;
import io.felucca.planner.rel.Net;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.session.Relation;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Prepares an unkeyed answer for ISTREAM and DSTREAM, for which a row of a select, project or join counts even if an
 * equal one takes its place. A new value of a subquery, a context or a test of the clock takes an outer row out and
 * puts it back, which must not count unless it shows. So each outer row gets a tag, and only changes with the same tag
 * cancel.
 *
 * <pre>
 *                                 Project(v)
 * Project(v)                        Net
 *   Filter(found OR v > 9)            Project(v, tag)
 *     SubqueryJoin(mark)     =>         Filter(found OR v > 9)
 *       w                                 SubqueryJoin(mark)
 *       t                                   Project(w.*, RAND() AS tag)
 *                                           t
 * </pre>
 */
public final class ArrivingRows {
    private ArrivingRows() {}

    /** A tree whose every change counts: the same rows, with equal changes cancelled where a row is only a value. */
    public static RelNode of(RelNode answer) {
        RelNode source = answer;
        while (passesRows(source)) {
            source = source.getInput(0);
        }
        if (givesValues(source)) {
            return new Net(answer, null);
        }
        return givesValues(answer)
                ? Rexes.select(new Net(tagged(answer), null), Rexes.range(0, Rexes.width(answer)))
                : answer;
    }

    private static boolean passesRows(RelNode rel) {
        return rel instanceof Project
                || rel instanceof Filter
                || rel instanceof ClockTest
                || rel instanceof Hold
                || addsContext(rel)
                || (rel instanceof SubqueryJoin join && !join.kind().pairs());
    }

    /** Whether a node joins each row to the one row of some contexts, and joins it anew when they change. */
    private static boolean addsContext(RelNode rel) {
        return rel instanceof LogicalJoin join
                && join.getJoinType() == JoinRelType.INNER
                && isContexts(join.getRight());
    }

    private static boolean isContexts(RelNode rel) {
        if (rel instanceof TableScan scan) {
            return Objects.requireNonNull(scan.getTable().unwrap(Relation.class))
                            .kind()
                    == Relation.Kind.CONTEXT;
        }
        return (rel instanceof Project || rel instanceof Filter || rel instanceof AsOfBoundary)
                && isContexts(rel.getInput(0));
    }

    /** Whether a change of a tree may be something other than the coming or going of a row. */
    private static boolean givesValues(RelNode rel) {
        if (rel instanceof SubqueryJoin join && !join.kind().pairs()) {
            boolean restates = join.kind() == SubqueryJoin.Kind.MARK || join.kind() == SubqueryJoin.Kind.SINGLE;
            return (restates && !join.isLookup()) || givesValues(join.getLeft());
        }
        return StreamProperties.comparesRows(rel)
                || addsContext(rel)
                || (rel instanceof ClockTest test && test.marks())
                || rel.getInputs().stream().anyMatch(ArrivingRows::givesValues);
    }

    /** The tree with the tag as one more column. */
    private static RelNode tagged(RelNode rel) {
        if (!passesRows(rel)) {
            return Rexes.append(rel, List.of(rel.getCluster().getRexBuilder().makeCall(SqlStdOperatorTable.RAND)));
        }
        return CarriedColumns.through(rel, tagged(rel.getInput(0)));
    }
}
