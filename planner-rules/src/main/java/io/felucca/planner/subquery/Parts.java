package io.felucca.planner.subquery;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;

/** Looks into expressions. */
final class Parts {
    private Parts() {}

    /** What an expression is directly made of, with the keys of an OVER. */
    static List<RexNode> of(RexNode expression) {
        if (expression instanceof RexFieldAccess access) {
            return List.of(access.getReferenceExpr());
        }
        List<RexNode> parts = new ArrayList<>(expression instanceof RexCall call ? call.getOperands() : List.of());
        if (expression instanceof RexOver over) {
            parts.addAll(over.getWindow().partitionKeys);
            over.getWindow().orderKeys.forEach(key -> parts.add(key.getKey()));
        }
        return parts;
    }

    /** The calls of {@link Subquery} in an expression, but not those among their operands. */
    static List<RexCall> subqueries(RexNode expression) {
        if (expression instanceof RexCall call && call.getOperator() instanceof Subquery) {
            return List.of(call);
        }
        return of(expression).stream()
                .flatMap(part -> subqueries(part).stream())
                .toList();
    }

    static boolean hasSubquery(RexNode expression) {
        return !subqueries(expression).isEmpty();
    }

    /** The expression with some calls replaced, wherever they stand. */
    static RexNode replace(RexNode expression, Map<RexCall, RexNode> replacements) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                RexNode replacement = replacements.get(call);
                return replacement == null ? super.visitCall(call) : replacement;
            }
        });
    }
}
