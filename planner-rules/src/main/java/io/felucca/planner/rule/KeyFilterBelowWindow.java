package io.felucca.planner.rule;

import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a row window's partition columns keeps or drops whole partitions, so the window need not hold the
 * others. Only leading conditions move, so that none is evaluated on a row that an earlier one would have kept from it.
 *
 * <pre>
 * Filter(k = 1 AND v > 2)             Filter(v > 2)
 *   Window(by k, rows)        =>        Window(by k, rows)
 *                                         Filter(k = 1)
 * </pre>
 */
final class KeyFilterBelowWindow extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    KeyFilterBelowWindow(Predicate<RexNode> deterministic) {
        super(Filter.class, "KeyFilterBelowWindow");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!(filter.getInput().stripped() instanceof StreamWindow window
                && window.spec() instanceof WindowSpec.PartitionedRows spec)) {
            return null;
        }
        ImmutableBitSet keys = ImmutableBitSet.of(spec.keys());
        List<RexNode> all = Rexes.conjuncts(filter.getCondition());
        List<RexNode> below = all.stream()
                .takeWhile(each -> deterministic.test(each) && keys.contains(Rexes.columnsOf(each)))
                .toList();
        return below.isEmpty()
                ? null
                : Rexes.filter(
                        window.over(Rexes.filter(window.getInput(), below), spec),
                        all.subList(below.size(), all.size()));
    }
}
