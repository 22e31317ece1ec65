package io.felucca.planner.rule;

import io.felucca.planner.rel.JoinProperties;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A stream with no window, or with [NOW], that is joined to tables looks them up.
 *
 * <pre>
 * Join                    LookupJoin
 *   Window(now)     =>      s
 *     s                     table
 *   table
 * </pre>
 *
 * In a query that joins streams to each other, [NOW] goes above the lookup, since it also bounds that join.
 */
final class JoinToLookup extends Rewrite<LogicalJoin> {
    private final boolean keepsNow;

    JoinToLookup(boolean keepsNow) {
        super(LogicalJoin.class, "JoinToLookup");
        this.keepsNow = keepsNow;
    }

    @Override
    @Nullable
    RelNode rewrite(LogicalJoin join, RelBuilder builder) {
        boolean swapped = !StreamProperties.readsStream(join.getLeft());
        RelNode stream = join.getInput(swapped ? 1 : 0).stripped();
        RelNode tables = join.getInput(swapped ? 0 : 1);
        JoinRelType type = swapped ? join.getJoinType().swap() : join.getJoinType();
        boolean now = stream instanceof StreamWindow window && window.spec() instanceof WindowSpec.Now;
        if (!JoinProperties.isTables(tables)
                || type.generatesNullsOnLeft()
                || !(now || StreamProperties.hasNoWindow(stream))) {
            return null;
        }
        RelNode rows = now ? stream.getInput(0) : stream;
        RelNode lookup = swapped
                ? swappedLookup(rows, tables, join.getCondition(), type)
                : new LookupJoin(rows, tables, join.getCondition(), type);
        return now && keepsNow ? new StreamWindow(lookup, new WindowSpec.Now()) : lookup;
    }

    /** A lookup whose condition and columns have the tables first. */
    private static RelNode swappedLookup(RelNode rows, RelNode tables, RexNode condition, JoinRelType type) {
        int rowWidth = Rexes.width(rows);
        int tableWidth = Rexes.width(tables);
        RexNode moved =
                Rexes.renumber(condition, column -> column < tableWidth ? column + rowWidth : column - tableWidth);
        return Rexes.select(
                new LookupJoin(rows, tables, moved, type),
                Stream.concat(Rexes.range(rowWidth, rowWidth + tableWidth).stream(), Rexes.range(0, rowWidth).stream())
                        .toList());
    }
}
