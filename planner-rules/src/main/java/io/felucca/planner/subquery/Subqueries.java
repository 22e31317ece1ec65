package io.felucca.planner.subquery;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * Removes subqueries, from the outermost inwards. Each becomes a join of the outer rows, which {@link OuterRows} builds.
 *
 * <pre>
 * Filter(v > 1 AND k IN (SELECT k FROM t))        SubqueryJoin(semi, s.k = t.k)
 *   s                                       =>      Filter(v > 1)
 *                                                     s
 *                                                   t
 * </pre>
 *
 * A changing function is never moved into a join's condition, nor is a tree that may hold one computed twice.
 */
public final class Subqueries {
    private final Predicate<RexNode> deterministic;

    private Subqueries(Predicate<RexNode> deterministic) {
        this.deterministic = deterministic;
    }

    /**
     * A tree with the same rows and no subquery, Correlate, Uncollect or call of a table function.
     *
     * @param deterministic whether an expression gives equal values for equal rows throughout a run
     * @throws FeluccaException if that cannot be done
     */
    public static RelNode remove(RelNode query, Predicate<RexNode> deterministic) {
        return new Subqueries(deterministic).remove(Closure.of(query));
    }

    /** The same for a tree that {@link Closure} has been through, and that has no outer values. */
    RelNode remove(RelNode rel) {
        boolean holdsSubquery = StreamProperties.expressions(rel).stream().anyMatch(Parts::hasSubquery);
        if (rel instanceof Lateral lateral) {
            return new LateralJoins(outerRows(lateral.getInput()), lateral).build();
        } else if (holdsSubquery && rel instanceof Filter filter) {
            return filter(filter);
        } else if (holdsSubquery && rel instanceof Project project) {
            OuterRows rows = outerRows(project.getInput());
            List<RexNode> values =
                    project.getProjects().stream().map(rows::compute).toList();
            return Nodes.projectAs(rows.rel(), values, project.getRowType());
        } else if (holdsSubquery && rel instanceof Join join) {
            return remove(new SubqueriesInOn(join, deterministic).moveOut());
        }
        List<RelNode> inputs = rel.getInputs().stream().map(this::remove).toList();
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }

    Predicate<RexNode> deterministic() {
        return deterministic;
    }

    private OuterRows outerRows(RelNode input) {
        return new OuterRows(this, remove(input));
    }

    /** The plain conditions go first, where they spare the joins rows and other rules can move them further down. */
    private RelNode filter(Filter filter) {
        List<RexNode> plain = new ArrayList<>();
        List<RexNode> withSubqueries = new ArrayList<>();
        List<RexNode> changing = new ArrayList<>();
        for (RexNode conjunct : Rexes.conjuncts(filter.getCondition())) {
            (Parts.hasSubquery(conjunct) ? withSubqueries : deterministic.test(conjunct) ? plain : changing)
                    .add(conjunct);
        }
        OuterRows rows = outerRows(Rexes.filter(filter.getInput(), plain));
        withSubqueries.forEach(rows::require);
        return Rexes.filter(Rexes.select(rows.rel(), Rexes.range(0, Rexes.width(filter))), changing);
    }
}
