package io.felucca.planner.clock;

import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.planner.rule.Rexes;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Tells, before the rules have found the lookups, which rows will be those of one. */
final class Lookups {
    private Lookups() {}

    /** Whether these are the rows of a stream with no window or with [NOW], joined to nothing but tables. */
    static boolean areLookups(RelNode rel) {
        RelNode origin = origin(rel);
        return isNow(origin) || StreamProperties.hasNoWindow(origin);
    }

    /** Whether they are such rows, and last only for their own millisecond. */
    static boolean areMomentary(RelNode rel) {
        return isNow(origin(rel));
    }

    static boolean isNow(RelNode rel) {
        return rel instanceof StreamWindow window && window.spec() instanceof WindowSpec.Now;
    }

    /** The first node from the top that does more than calculate and join to tables. */
    private static RelNode origin(RelNode rel) {
        int side = streamSide(rel);
        return side < 0 ? rel : origin(rel.getInput(side));
    }

    /** The input whose rows a calculation or a join to tables passes on, and never pads; or -1. */
    static int streamSide(RelNode rel) {
        if (rel instanceof Filter || rel instanceof Project || rel instanceof FlatMap) {
            return 0;
        } else if (rel instanceof SubqueryJoin join) {
            return StreamProperties.readsStream(join.getRight()) ? -1 : 0;
        } else if (!(rel instanceof Join join)) {
            return -1;
        } else if (JoinProperties.isTables(join.getRight())) {
            return join.getJoinType().generatesNullsOnLeft() ? -1 : 0;
        } else {
            return JoinProperties.isTables(join.getLeft())
                            && !join.getJoinType().generatesNullsOnRight()
                    ? 1
                    : -1;
        }
    }

    /** Whether an expression over a lookup's rows reads what was looked up, and nothing of the stream's. */
    static boolean readsOnlyTables(RexNode expression, RelNode rows) {
        ImmutableBitSet columns = Rexes.columnsOf(expression);
        return !columns.isEmpty() && columns.asList().stream().allMatch(column -> isLookedUp(column, rows));
    }

    private static boolean isLookedUp(int column, RelNode rel) {
        int side = streamSide(rel);
        if (side < 0) {
            return false;
        } else if (rel instanceof Project project) {
            return readsOnlyTables(project.getProjects().get(column), project.getInput());
        }
        int leftWidth = Rexes.width(rel.getInput(0));
        if (rel instanceof FlatMap && column >= leftWidth) {
            return false;
        }
        return (column < leftWidth ? 0 : 1) != side || isLookedUp(column - side * leftWidth, rel.getInput(side));
    }
}
