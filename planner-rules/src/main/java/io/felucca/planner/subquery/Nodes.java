package io.felucca.planner.subquery;

import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;

/** Builds the nodes that subqueries turn into, with no simplifying. */
final class Nodes {
    private Nodes() {}

    static RelNode join(RelNode left, RelNode right, List<RexNode> conjuncts, JoinRelType type) {
        List<RexNode> flat = conjuncts.stream()
                .flatMap(each -> Rexes.conjuncts(each).stream())
                .toList();
        return LogicalJoin.create(
                left, right, List.of(), Rexes.and(left.getCluster().getRexBuilder(), flat), Set.of(), type);
    }

    static AggregateCall call(SqlAggFunction function, List<Integer> arguments, RelNode input, boolean mayBeEmpty) {
        return AggregateCall.create(
                function,
                false,
                false,
                false,
                List.of(),
                arguments,
                -1,
                null,
                RelCollations.EMPTY,
                mayBeEmpty,
                input,
                null,
                null);
    }

    /** A reference to each column of a node's inputs, one input after the other. */
    static List<RexNode> inputRefs(RelNode rel) {
        List<RexNode> refs = new ArrayList<>();
        rel.getInputs().forEach(input -> refs.addAll(refsFrom(refs.size(), input)));
        return refs;
    }

    /** A reference to each column of a node, where its first column has some number. */
    static List<RexNode> refsFrom(int first, RelNode rel) {
        return Rexes.refs(rel).stream()
                .map(ref -> Rexes.renumber(ref, column -> first + column))
                .toList();
    }

    /** The values, in the types and under the names of a row. */
    static RelNode projectAs(RelNode input, List<RexNode> values, RelDataType rowType) {
        List<RexNode> projects = new ArrayList<>();
        for (RelDataTypeField field : rowType.getFieldList()) {
            projects.add(Rexes.cast(input.getCluster().getRexBuilder(), values.get(projects.size()), field.getType()));
        }
        return RexUtil.isIdentity(projects, input.getRowType())
                ? input
                : Rexes.project(input, projects, rowType.getFieldNames());
    }

    /** Whether this is what a SELECT with no FROM reads. */
    static boolean isOneRow(RelNode rel) {
        return rel instanceof Values values && values.getTuples().size() == 1;
    }

    static boolean limits(Sort sort) {
        return sort.offset != null || sort.fetch != null;
    }

    static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
