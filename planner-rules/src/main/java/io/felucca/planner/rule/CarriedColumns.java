package io.felucca.planner.rule;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.SubqueryJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** Takes columns that have been added to a node's first input through to the end of its output. */
final class CarriedColumns {
    private CarriedColumns() {}

    /** A filter, a projection, a join, a test of the clock or a hold, over an input that has the columns of its first one and then some more. */
    static RelNode through(RelNode rel, RelNode input) {
        int from = Rexes.width(rel.getInput(0));
        int to = Rexes.width(input);
        if (rel instanceof Filter) {
            return rel.copy(rel.getTraitSet(), List.of(input));
        } else if (rel instanceof Project project) {
            List<RexNode> projects = new ArrayList<>(project.getProjects());
            List<String> names = new ArrayList<>(rel.getRowType().getFieldNames());
            projects.addAll(Rexes.refs(input).subList(from, to));
            names.addAll(input.getRowType().getFieldNames().subList(from, to));
            return Rexes.project(input, projects, names);
        }
        RelNode joined = rel instanceof BiRel join
                ? withLeft(join, input, column -> column)
                : rel.copy(rel.getTraitSet(), List.of(input));
        List<Integer> order = new ArrayList<>(Rexes.range(0, from));
        order.addAll(Rexes.range(to, Rexes.width(joined)));
        order.addAll(Rexes.range(from, to));
        return Rexes.select(joined, order);
    }

    /** A {@code Join} or a {@link SubqueryJoin} with another left input, in which each column it reads has some place. */
    static RelNode withLeft(BiRel join, RelNode left, IntUnaryOperator place) {
        int width = Rexes.width(join.getLeft());
        List<RexNode> conditions = StreamProperties.expressions(join).stream()
                .map(each -> Rexes.renumber(
                        each, column -> column < width ? place.applyAsInt(column) : column - width + Rexes.width(left)))
                .toList();
        if (join instanceof SubqueryJoin subquery) {
            List<Integer> domain =
                    subquery.domain().stream().map(place::applyAsInt).toList();
            return new SubqueryJoin(left, join.getRight(), subquery.kind(), conditions, domain, subquery.isLookup());
        }
        Join plain = (Join) join;
        return plain.copy(plain.getTraitSet(), conditions.get(0), left, plain.getRight(), plain.getJoinType(), false);
    }
}
