package io.felucca.planner.rule;

import io.felucca.planner.function.Routines;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Gives the cheap conditions a filter of their own, which a stream's predicate index can serve.
 *
 * <pre>
 * Filter(DETECT(frame) > 0.5 AND door = 'A')   =>   Filter(DETECT(frame) > 0.5)
 *                                                     Filter(door = 'A')
 * </pre>
 */
final class SplitSlowFilter extends Rewrite<Filter> {
    SplitSlowFilter() {
        super(Filter.class, "SplitSlowFilter");
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        List<RexNode> all = Rexes.conjuncts(filter.getCondition());
        List<RexNode> slow = all.stream().filter(Routines::isSlow).toList();
        List<RexNode> cheap =
                all.stream().filter(each -> !Routines.isSlow(each)).toList();
        return slow.isEmpty() || cheap.isEmpty() ? null : Rexes.filter(Rexes.filter(filter.getInput(), cheap), slow);
    }
}
