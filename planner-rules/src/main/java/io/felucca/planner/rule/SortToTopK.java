package io.felucca.planner.rule;

import io.felucca.planner.rel.TopK;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.tools.RelBuilder;

/**
 * An answer has no order, so a sort inside it matters only for the rows that its OFFSET and LIMIT choose.
 *
 * <pre>
 * Sort(by v, limit 3)    =>   TopK(by v, limit 3)
 *
 * Sort(by v)             =>   s
 *   s
 * </pre>
 */
final class SortToTopK extends Rewrite<LogicalSort> {
    SortToTopK() {
        super(LogicalSort.class, "SortToTopK");
    }

    @Override
    RelNode rewrite(LogicalSort sort, RelBuilder builder) {
        return sort.offset == null && sort.fetch == null
                ? sort.getInput()
                : new TopK(sort.getInput(), TopK.Spec.of(List.of(), sort));
    }
}
