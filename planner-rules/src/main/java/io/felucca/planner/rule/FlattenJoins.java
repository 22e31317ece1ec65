package io.felucca.planner.rule;

import io.felucca.planner.rel.Domain;
import io.felucca.planner.rel.LookupJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Makes one join of a tree of inner joins whose keys connect three or more inputs. It then keeps no intermediate results,
 * and is free to choose its order while it runs.
 *
 * <pre>
 * Join(b.j = c.j AND a.v / c.v > 1)        Filter(a.v / c.v > 1)
 *   Join(a.k = b.k AND a.v < b.v)            MultiwayJoin(a.k = b.k, b.j = c.j, a.v < b.v)
 *     a                                =>      a
 *     b                                        b
 *   c                                          c
 * </pre>
 *
 * A condition that can fail goes above, so that which rows it sees does not depend on that order. A lower join with a
 * costly condition stays as it is, since its results are worth keeping. A chain of lookups is gathered in the same
 * way, if the stream's own columns are the keys of them all.
 */
final class FlattenJoins extends Rewrite<Join> {
    private final Predicate<RexNode> simple;
    private final Predicate<RexNode> costly;

    /** Says which expressions are cheap and cannot fail, and which take long. */
    FlattenJoins(Predicate<RexNode> simple, Predicate<RexNode> costly) {
        super(Join.class, "FlattenJoins");
        this.simple = simple;
        this.costly = costly;
    }

    @Override
    @Nullable
    RelNode rewrite(Join join, RelBuilder builder) {
        boolean lookup = join instanceof LookupJoin;
        if (!isInner(join, lookup) || Domain.isIn(join)) {
            return null;
        }
        FlatJoin flat = new FlatJoin(simple, lookup);
        List<RexNode> columns = addJoin(join, flat);
        return flat.build(columns, join.getRowType().getFieldNames());
    }

    /** Adds a tree's inputs and conditions, and returns its columns in terms of all the inputs'. */
    private List<RexNode> add(RelNode tree, FlatJoin flat) {
        RelNode rel = tree.stripped();
        if (!leadsToJoin(rel, flat.isLookup())) {
            return flat.addInput(tree);
        } else if (rel instanceof Project project) {
            List<RexNode> below = add(project.getInput(), flat);
            return project.getProjects().stream()
                    .map(each -> Rexes.substitute(each, below::get))
                    .toList();
        }
        return addJoin((Join) rel, flat);
    }

    private List<RexNode> addJoin(Join join, FlatJoin flat) {
        List<RexNode> columns = new ArrayList<>(add(join.getLeft(), flat));
        columns.addAll(flat.isLookup() ? flat.addInput(join.getRight()) : add(join.getRight(), flat));
        Rexes.conjuncts(join.getCondition())
                .forEach(conjunct -> flat.addCondition(Rexes.substitute(conjunct, columns::get)));
        return columns;
    }

    private boolean leadsToJoin(RelNode rel, boolean lookup) {
        if (rel instanceof Project project) {
            return project.getProjects().stream().allMatch(simple)
                    && leadsToJoin(project.getInput().stripped(), lookup);
        }
        return rel instanceof Join join && isInner(join, lookup) && !costly.test(join.getCondition());
    }

    private static boolean isInner(Join join, boolean lookup) {
        return join.getJoinType() == JoinRelType.INNER
                && (lookup ? join instanceof LookupJoin : join instanceof LogicalJoin);
    }
}
