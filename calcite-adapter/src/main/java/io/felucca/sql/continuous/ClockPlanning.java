package io.felucca.sql.continuous;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.clock.ClockComparison;
import io.felucca.planner.clock.ClockPredicates;
import io.felucca.planner.clock.ContextJoins;
import io.felucca.planner.function.ContextFunction;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.sql.analyze.Landmarks;
import io.felucca.sql.codegen.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Rewrites a continuous answer's contexts and its predicates with {@code NOW()}, or says why they cannot run. */
final class ClockPlanning {
    private final Landmarks landmarks;

    ClockPlanning(Landmarks landmarks) {
        this.landmarks = landmarks;
    }

    /** The answer has no subquery left in an expression. */
    RelNode rewrite(RelNode answer) {
        RelNode joined = ContextJoins.apply(answer);
        for (RelNode rel : StreamProperties.find(joined, RelNode.class)) {
            if (!ContextFunction.callsIn(StreamProperties.expressions(rel)).isEmpty()) {
                throw landmarks
                        .call(ContextFunction.NAME)
                        .error(
                                SqlState.UNSUPPORTED,
                                "CONTEXT is not supported here. Select it as a column in a subquery, and use that column.");
            }
        }
        return ClockPredicates.apply(joined, (predicate, rel) -> check(predicate, rel, joined));
    }

    private void check(RexNode predicate, RelNode rel, RelNode answer) {
        RexBuilder builder = rel.getCluster().getRexBuilder();
        if (!StreamProperties.readsStream(answer)) {
            throw refusal(
                    SqlState.BAD_SQL,
                    "a query on tables alone has no clock, so NOW() would always be NULL here. Join a stream, or compare with a CONTEXT.");
        } else if (ClockComparison.allIn(predicate, builder).isEmpty()) {
            throw refusal(
                    SqlState.BAD_SQL,
                    "in a predicate of a continuous query, NOW() must be compared with an expression over the row, and"
                            + " may be offset by an interval, as in expires > NOW() - INTERVAL '5' SECOND. For the time at"
                            + " which a row came, use ROWTIME.");
        } else if (RexOver.containsOver(predicate)
                || !Expressions.isDeterministic(ClockComparison.withoutClock(predicate, builder))) {
            throw refusal(
                    SqlState.UNSUPPORTED,
                    "NOW() cannot share a predicate with OVER or a changing function. Select that as a column in a subquery, and use the column.");
        } else if (rel instanceof Join join && ClockPredicates.readsInputsTwice(join) && !isRepeatable(join)) {
            throw refusal(
                    SqlState.UNSUPPORTED,
                    "an outer join cannot compare NOW() with both of its sides if one of them has a changing function");
        }
    }

    private static boolean isRepeatable(Join join) {
        RexBuilder builder = join.getCluster().getRexBuilder();
        return StreamProperties.find(join, RelNode.class).stream()
                .flatMap(rel -> StreamProperties.expressions(rel).stream())
                .allMatch(each -> Expressions.isDeterministic(ClockComparison.withoutClock(each, builder)));
    }

    private FeluccaException refusal(SqlState state, String message) {
        return landmarks.call("NOW").error(state, message);
    }
}
