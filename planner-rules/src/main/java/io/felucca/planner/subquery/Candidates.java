package io.felucca.planner.subquery;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A subquery that is ready to be joined to its outer rows. The expressions are over the columns of both.
 *
 * @param conditions which rows of {@code rel} belong to an outer row
 * @param columns the subquery's columns
 * @param having as for {@link Hoisting.Hoisted}
 * @param domain as for {@link SubqueryJoin}
 */
record Candidates(
        RelNode rel,
        List<RexNode> conditions,
        List<RexNode> columns,
        @Nullable List<RexNode> having,
        List<Integer> domain) {}
