package io.felucca.planner.subquery;

import io.felucca.planner.rule.Rexes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A subquery's aggregate, with the outer values as more keys. An aggregate with no GROUP BY has a row even where it has
 * no input, so each outer value gets a row that makes its group exist and that no function is shown.
 *
 * <pre>
 * Aggregate(COUNT(*))            Aggregate(COUNT(*) FILTER (WHERE real) by outer)
 *   rows                   =>      Union(all)
 *                                    Project(rows.*, outer, TRUE AS real)
 *                                    Project(NULLs, outer, FALSE AS real)
 * </pre>
 */
final class GroupsByOuterValues {
    private final Aggregate original;
    private final RexBuilder builder;
    private final int width;
    private final ImmutableBitSet outer;
    private final RelNode rel;

    /** The input has the original's columns and then those of the domain. */
    GroupsByOuterValues(Aggregate original, RelNode input, RelNode domain) {
        this.original = original;
        builder = original.getCluster().getRexBuilder();
        width = Rexes.width(original.getInput());
        outer = ImmutableBitSet.range(width, Rexes.width(input));
        rel = original.hasEmptyGroup() ? withEmptyGroups(input, domain) : group(input, original.getAggCallList());
    }

    RelNode rel() {
        return rel;
    }

    /** The original's columns, though perhaps with other rules for NULL. */
    List<RexNode> columns() {
        int firstCall = original.getGroupCount() + outer.cardinality();
        return Nodes.concat(
                Rexes.refs(rel).subList(0, original.getGroupCount()),
                Rexes.refs(rel)
                        .subList(
                                firstCall, firstCall + original.getAggCallList().size()));
    }

    List<RexNode> outerValues() {
        return Rexes.refs(rel).subList(original.getGroupCount(), original.getGroupCount() + outer.cardinality());
    }

    private RelNode group(RelNode input, List<AggregateCall> calls) {
        return original.copy(
                original.getTraitSet(),
                input,
                original.getGroupSet().union(outer),
                original.getGroupSets().stream()
                        .map(outer::union)
                        .sorted(ImmutableBitSet.ORDERING)
                        .toList(),
                calls);
    }

    private RelNode withEmptyGroups(RelNode input, RelNode domain) {
        List<RexNode> real = new ArrayList<>(List.of(builder.makeLiteral(true)));
        List<RexNode> blank = new ArrayList<>();
        Rexes.refs(original.getInput()).forEach(column -> blank.add(builder.makeNullLiteral(column.getType())));
        blank.addAll(Rexes.refs(domain));
        blank.add(builder.makeLiteral(false));
        List<Integer> filters = new ArrayList<>();
        for (AggregateCall call : original.getAggCallList()) {
            filters.add(Rexes.width(input) + (call.hasFilter() ? real.size() : 0));
            if (call.hasFilter()) {
                real.add(Rexes.refs(input).get(call.filterArg));
                blank.add(builder.makeLiteral(false));
            }
        }
        RelNode rows = LogicalUnion.create(
                List.of(
                        Rexes.append(input, real),
                        Rexes.project(domain, blank, Collections.nCopies(blank.size(), "value"))),
                true);
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : original.getAggCallList()) {
            boolean readsRows = call.getAggregation().getKind() != SqlKind.GROUPING
                    && call.getAggregation().getKind() != SqlKind.GROUP_ID;
            calls.add(readsRows ? retyped(call.withFilter(filters.get(calls.size())), rows) : call);
        }
        return original.getGroupCount() == 0 ? group(rows, calls) : withoutBlankGroups(rows, calls, Rexes.width(input));
    }

    private static AggregateCall retyped(AggregateCall call, RelNode rows) {
        return call.adaptTo(rows, call.getArgList(), call.filterArg, true, false);
    }

    /** The blank row also makes a group in each grouping set that is not empty. */
    private RelNode withoutBlankGroups(RelNode rows, List<AggregateCall> calls, int real) {
        List<Integer> keys = original.getGroupSet().asList();
        calls.add(Nodes.call(SqlStdOperatorTable.COUNT, List.of(), rows, false).withFilter(real));
        calls.add(Nodes.call(SqlStdOperatorTable.GROUPING, keys, rows, false));
        RelNode groups = group(rows, calls);
        List<RexNode> last = Rexes.refs(groups).subList(Rexes.width(groups) - 2, Rexes.width(groups));
        RexNode allRolledUp = builder.makeBigintLiteral(BigDecimal.valueOf((1L << keys.size()) - 1));
        return Rexes.filter(
                groups,
                List.of(builder.makeCall(
                        SqlStdOperatorTable.OR,
                        builder.makeCall(
                                SqlStdOperatorTable.GREATER_THAN,
                                last.get(0),
                                builder.makeBigintLiteral(BigDecimal.ZERO)),
                        builder.makeCall(SqlStdOperatorTable.EQUALS, last.get(1), allRolledUp))));
    }
}
