package io.felucca.planner.rule;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.WindowSpec;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A stream with no window, or with [NOW], looks up a subquery that reads only tables, as in {@link JoinToLookup}.
 *
 * <pre>
 * SubqueryJoin            SubqueryJoin(lookup)
 *   Window(now)     =>      s
 *     s                     table
 *   table
 * </pre>
 */
final class SubqueryToLookup extends Rewrite<SubqueryJoin> {
    private final boolean keepsNow;

    SubqueryToLookup(boolean keepsNow) {
        super(SubqueryJoin.class, "SubqueryToLookup");
        this.keepsNow = keepsNow;
    }

    @Override
    @Nullable
    RelNode rewrite(SubqueryJoin join, RelBuilder builder) {
        RelNode outer = join.getLeft().stripped();
        if (join.isLookup() || StreamProperties.readsStream(join.getRight())) {
            return null;
        } else if (StreamProperties.hasNoWindow(outer)) {
            return join.asLookup(outer);
        } else if (!(outer instanceof StreamWindow window && window.spec() instanceof WindowSpec.Now)) {
            return null;
        }
        // With no table, the subquery is a function of the row, which stays for its millisecond as it would with any.
        RelNode lookup = join.asLookup(outer.getInput(0));
        boolean readsTable =
                !StreamProperties.find(join.getRight(), TableScan.class).isEmpty();
        return keepsNow || !readsTable ? new StreamWindow(lookup, new WindowSpec.Now()) : lookup;
    }
}
