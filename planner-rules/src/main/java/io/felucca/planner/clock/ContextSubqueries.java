package io.felucca.planner.clock;

import io.felucca.planner.function.ContextFunction;
import io.felucca.planner.rule.Trees;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * In a finite query, turns each {@code CONTEXT(...)} into a subquery on the context's one row, which a run reads once.
 *
 * <pre>
 * Filter(v > CONTEXT('top'))   =>   Filter(v > (SELECT * FROM top))
 * </pre>
 */
public final class ContextSubqueries {
    private ContextSubqueries() {}

    public static RelNode apply(RelNode tree) {
        return Trees.fromLeaves(
                tree,
                rel -> rel.accept(new RexShuttle() {
                    @Override
                    public RexNode visitCall(RexCall call) {
                        return call.getOperator() instanceof ContextFunction
                                ? RexSubQuery.scalar(ContextFunction.scan(call, rel.getCluster()))
                                : super.visitCall(call);
                    }

                    @Override
                    public RexNode visitSubQuery(RexSubQuery subquery) {
                        RelNode inner = ContextSubqueries.apply(subquery.rel);
                        return super.visitSubQuery(inner == subquery.rel ? subquery : subquery.clone(inner));
                    }
                }));
    }
}
