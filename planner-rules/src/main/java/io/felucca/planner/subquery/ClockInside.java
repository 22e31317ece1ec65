package io.felucca.planner.subquery;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Moves a comparison of the clock with a subquery's rows into the subquery, where it is a predicate that changes on
 * time. As a column of the outer row, the clock would stand still.
 *
 * <pre>
 * NOW() - age > SOME (SELECT due FROM t)    =>    TRUE = SOME (SELECT NOW() - outer.age > due FROM t)
 * </pre>
 */
final class ClockInside {
    private final Subquery subquery;
    private final List<RexNode> compared;
    private final List<RexNode> arguments;

    ClockInside(Subquery subquery, List<RexNode> operands) {
        this.subquery = subquery;
        this.compared = operands.subList(0, subquery.compared);
        this.arguments = new ArrayList<>(operands.subList(subquery.compared, operands.size()));
    }

    boolean applies() {
        return compared.stream().anyMatch(ClockInside::readsClock);
    }

    RexNode call(RelDataType type) {
        RelNode body = subquery.body;
        RexBuilder builder = body.getCluster().getRexBuilder();
        List<RexNode> sought = compared.stream().map(this::inside).toList();
        Candidates rows = new Candidates(body, List.of(), Rexes.refs(body), null, List.of());
        RelNode verdicts =
                Rexes.project(body, List.of(new Matching(subquery, sought, rows).comparison()), List.of("holds"));
        return builder.makeCall(
                type,
                new Subquery(Subquery.Form.SOME, verdicts, SqlKind.EQUALS, 1),
                Nodes.concat(List.of(builder.makeLiteral(true)), arguments));
    }

    /** The expression with an argument for each largest part that is neither the clock's nor a literal. */
    private RexNode inside(RexNode expression) {
        if (expression instanceof RexLiteral) {
            return expression;
        } else if (expression instanceof RexCall call && readsClock(call)) {
            return call.clone(
                    call.getType(),
                    call.getOperands().stream().map(this::inside).toList());
        }
        arguments.add(expression);
        return OuterValue.of(arguments.size() - 1, expression.getType());
    }

    private static boolean readsClock(RexNode expression) {
        return RexUtil.findOperatorCall(ClockFunctions.NOW, expression) != null;
    }
}
