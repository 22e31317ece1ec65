package io.felucca.planner.rule;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.function.Routines;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.SubqueryJoin;
import io.felucca.planner.rel.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Where there are slow calls, moves each cheap condition down as far as its columns allow, wherever it was written. A
 * column that is cheap to compute is computed again for it.
 *
 * <pre>
 * Filter(score > 0.5 AND place = 'A')              Filter(score > 0.5)
 *   Project(UPPER(door) AS place,            =>      Project(UPPER(door) AS place, DETECT(frame) AS score)
 *           DETECT(frame) AS score)                    Filter(UPPER(door) = 'A')
 * </pre>
 */
final class CheapConditionsFirst extends Rewrite<Filter> {
    private final Predicate<RexNode> deterministic;

    CheapConditionsFirst(Predicate<RexNode> deterministic) {
        super(Filter.class, "CheapConditionsFirst");
        this.deterministic = deterministic;
    }

    @Override
    @Nullable
    RelNode rewrite(Filter filter, RelBuilder builder) {
        if (!SlowCalls.areAtOrBelow(filter)) {
            return null;
        }
        RelNode node = filter.getInput().stripped();
        List<RexNode> above = new ArrayList<>();
        List<RexNode> below = new ArrayList<>();
        for (RexNode conjunct : Rexes.conjuncts(filter.getCondition())) {
            RexNode moved = overInput(conjunct, node);
            if (moved != null
                    && deterministic.test(moved)
                    && !Routines.isSlow(moved)
                    && !ClockFunctions.usesBound(moved)) {
                below.add(moved);
            } else {
                above.add(conjunct);
            }
        }
        if (below.isEmpty()) {
            return null;
        }
        List<RelNode> inputs = new ArrayList<>(node.getInputs());
        inputs.set(0, Rexes.filter(inputs.get(0), below));
        return Rexes.filter(node.copy(node.getTraitSet(), inputs), above);
    }

    /** The same condition over the node's first input, or null if there is none. */
    private static @Nullable RexNode overInput(RexNode conjunct, RelNode node) {
        if (node instanceof Project project) {
            return project.containsOver() ? null : Rexes.substitute(conjunct, project.getProjects()::get);
        } else if (node instanceof FlatMap || node instanceof SubqueryJoin) {
            return Rexes.isOver(conjunct, 0, Rexes.width(node.getInput(0))) ? conjunct : null;
        } else if (node instanceof Aggregate aggregate) {
            return Aggregate.isSimple(aggregate) && Rexes.isOver(conjunct, 0, aggregate.getGroupCount())
                    ? Rexes.renumber(conjunct, aggregate.getGroupSet()::nth)
                    : null;
        }
        return node instanceof StreamWindow window
                        && window.spec() instanceof WindowSpec.PartitionedRows spec
                        && ImmutableBitSet.of(spec.keys()).contains(Rexes.columnsOf(conjunct))
                ? conjunct
                : null;
    }
}
