package io.felucca.planner.rule;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.SubqueryJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Tells a subquery which of its outer values are times, if it reads a stream that has no window. A bound on those can
 * then stand in for one.
 *
 * <pre>
 * SubqueryJoin(domain: ts)            SubqueryJoin(domain: ts)
 *   a                                   a
 *   Aggregate                   =>      Aggregate
 *     Join(b.ts &lt;= ts ...)                Join(b.ts &lt;= ts ...)
 *       b                                   b
 *       Domain                              Domain(ts is a time)
 * </pre>
 */
final class TimesIntoDomain extends Rewrite<SubqueryJoin> {
    TimesIntoDomain() {
        super(SubqueryJoin.class, "TimesIntoDomain");
    }

    @Override
    @Nullable
    RelNode rewrite(SubqueryJoin join, RelBuilder builder) {
        if (join.domain().isEmpty() || !StreamProperties.readsStream(join.getRight())) {
            return null;
        }
        Map<Integer, Long> delays = new TreeMap<>();
        for (int i = 0; i < join.domain().size(); i++) {
            int column = i;
            TimeBounds.delay(join.getLeft(), join.domain().get(i)).ifPresent(delay -> delays.put(column, delay));
        }
        RelNode right = withDelays(join.getRight(), delays);
        return right.equals(join.getRight()) ? null : join.copy(join.getTraitSet(), List.of(join.getLeft(), right));
    }

    private static RelNode withDelays(RelNode tree, Map<Integer, Long> delays) {
        RelNode rel = tree.stripped();
        if (rel instanceof Domain domain) {
            return domain.delays().equals(delays) ? tree : new Domain(rel.getCluster(), rel.getRowType(), delays);
        }
        List<RelNode> inputs = new ArrayList<>(rel.getInputs());
        for (int i = 0; i < (rel instanceof SubqueryJoin ? 1 : inputs.size()); i++) {
            inputs.set(i, withDelays(inputs.get(i), delays));
        }
        return inputs.equals(rel.getInputs()) ? tree : rel.copy(rel.getTraitSet(), inputs);
    }
}
