package io.felucca.sql.continuous;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rule.TimeBounds;
import io.felucca.sql.analyze.Landmarks;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.parse.Position;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;

/** What a continuous query may not do, and what to tell its author. */
final class Refusals {
    private final Landmarks landmarks;

    Refusals(Landmarks landmarks) {
        this.landmarks = landmarks;
    }

    Landmarks landmarks() {
        return landmarks;
    }

    /** Checks that every operator and expression can run continuously. */
    void checkAsWritten(RelNode answer) {
        for (RelNode rel : StreamProperties.find(answer, RelNode.class)) {
            StreamProperties.expressions(rel).forEach(expression -> check(expression, false));
            Lowering<RelNode> lowering = Lowerings.of(rel);
            if (lowering == null) {
                throw unsupported(landmarks.join(), nameOf(rel));
            }
            lowering.check(rel, this);
        }
    }

    private static String nameOf(RelNode rel) {
        if (rel instanceof Correlate || rel instanceof Uncollect) {
            return "LATERAL or UNNEST";
        }
        return rel instanceof Values ? "VALUES, or a SELECT with no FROM," : "this kind of FROM item";
    }

    private void check(RexNode expression, boolean inPredicate) {
        if (expression instanceof RexSubQuery) {
            throw unsupported(landmarks.call(Landmarks.SUBQUERY), "a subquery outside FROM");
        } else if (expression instanceof RexOver) {
            throw unsupported(landmarks.call("OVER"), "OVER");
        } else if (expression instanceof RexCall call) {
            if (inPredicate && call.getOperator().equals(ClockFunctions.NOW)) {
                throw unsupported(landmarks.call("NOW"), "comparing with NOW()");
            }
            boolean predicate = inPredicate || call.getType().getSqlTypeName() == SqlTypeName.BOOLEAN;
            call.getOperands().forEach(operand -> check(operand, predicate));
        }
    }

    /** Checks the joins that are left once lookups have been found. */
    void checkJoins(RelNode answer) {
        for (Join join : StreamProperties.find(answer, Join.class)) {
            if (!Expressions.isDeterministic(join.getCondition())) {
                throw unsupported(
                        landmarks.join(), "a changing function, such as RAND(), in an outer join's condition");
            }
            List<RelNode> unbounded = join.getInputs().stream()
                    .filter(StreamProperties::hasNoWindow)
                    .toList();
            if (join instanceof LookupJoin || unbounded.isEmpty()) {
                continue;
            }
            String stream = streamOf(unbounded.get(0));
            if (!join.getInputs().stream().allMatch(StreamProperties::readsStream)) {
                throw landmarks
                        .join()
                        .error(
                                SqlState.BAD_SQL,
                                "to tell which of a table's rows have no match, this join would keep every row of "
                                        + stream + " forever. Give it a window, as in " + stream
                                        + " [RANGE 1 MINUTE].");
            }
            if (TimeBounds.areFinite(join)) {
                throw unsupported(
                        landmarks.join(),
                        "a time bound in place of a window, other than in an inner join of two streams that have no windows,");
            }
            throw withoutWindow(streamOf(join.getLeft()), streamOf(join.getRight()), stream, unbounded.size() == 2);
        }
    }

    private FeluccaException withoutWindow(String left, String right, String unbounded, boolean both) {
        return landmarks
                .join()
                .error(
                        SqlState.BAD_SQL,
                        "joining streams " + left + " and " + right + " with no window"
                                + (both ? "" : " on " + unbounded)
                                + " would keep every row forever. Give each a window, as in " + unbounded
                                + " [RANGE 1 MINUTE], or bound the times: " + right + ".ROWTIME BETWEEN " + left
                                + ".ROWTIME AND " + left + ".ROWTIME + INTERVAL '1' MINUTE.");
    }

    private static String streamOf(RelNode rel) {
        return StreamProperties.find(rel, StreamScan.class).get(0).stream().name();
    }

    /** Checks that the rules found a report for every WINDOW_START() and WINDOW_END(). */
    void checkBounds(RelNode result) {
        for (RelNode rel : StreamProperties.find(result, RelNode.class)) {
            for (SqlOperator bound : List.of(ClockFunctions.WINDOW_START, ClockFunctions.WINDOW_END)) {
                if (StreamProperties.expressions(rel).stream()
                        .anyMatch(each -> RexUtil.findOperatorCall(bound, each) != null)) {
                    throw landmarks
                            .call(bound.getName())
                            .error(
                                    SqlState.BAD_SQL,
                                    bound.getName()
                                            + "() gives a bound of a periodic report. It needs a plain SELECT or"
                                            + " RSTREAM whose windows are all periodic and have the same bounds, and stands"
                                            + " outside a join's ON.");
                }
            }
        }
    }

    static FeluccaException unsupported(Position position, String what) {
        return position.error(SqlState.UNSUPPORTED, what + " is not supported in a continuous query");
    }
}
