package io.felucca.planner.subquery;

import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * When a row of an EXISTS, IN, SOME or ALL subquery matches an outer row, and when a NULL leaves that in doubt. The
 * doubts are put so that one side's rows alone tell whether they can arise, and the join need not try every pair.
 */
final class Matching {
    private final RexBuilder builder;
    private final SqlKind comparison;
    private final List<RexNode> conditions;
    private final List<RexNode> sought;
    private final List<RexNode> members;

    Matching(Subquery subquery, List<RexNode> operands, Candidates rows) {
        builder = rows.rel().getCluster().getRexBuilder();
        comparison = subquery.comparison;
        conditions = rows.conditions();
        sought = operands.subList(0, subquery.compared);
        members = rows.columns().subList(0, subquery.compared);
    }

    /** The comparison with one row, which is TRUE if there is nothing to compare. */
    RexNode comparison() {
        List<RexNode> terms = terms();
        return comparison == SqlKind.NOT_EQUALS ? or(terms) : Rexes.and(builder, terms);
    }

    private List<RexNode> terms() {
        List<RexNode> terms = new ArrayList<>();
        for (int i = 0; i < sought.size(); i++) {
            terms.add(builder.makeCall(
                    RelOptUtil.op(comparison, SqlStdOperatorTable.EQUALS), sought.get(i), members.get(i)));
        }
        return terms;
    }

    RexNode match() {
        return Rexes.and(builder, Nodes.concat(conditions, Rexes.conjuncts(comparison())));
    }

    /** The condition of a match, and then those of a doubtful one. */
    List<RexNode> withDoubts() {
        List<RexNode> all = new ArrayList<>(List.of(match()));
        for (List<RexNode> side : List.of(members, sought)) {
            List<RexNode> nulls = side.stream()
                    .filter(value -> value.getType().isNullable())
                    .map(this::isNull)
                    .toList();
            if (!nulls.isEmpty()) {
                // With several columns, the others may yet settle the comparison.
                List<RexNode> doubt = sought.size() == 1 ? nulls : List.of(or(nulls), isNull(comparison()));
                all.add(Rexes.and(builder, Nodes.concat(conditions, doubt)));
            }
        }
        return all;
    }

    private RexNode isNull(RexNode value) {
        return builder.makeCall(SqlStdOperatorTable.IS_NULL, value);
    }

    private RexNode or(List<RexNode> terms) {
        return terms.size() == 1 ? terms.get(0) : builder.makeCall(SqlStdOperatorTable.OR, terms);
    }
}
