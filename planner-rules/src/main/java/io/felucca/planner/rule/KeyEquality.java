package io.felucca.planner.rule;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A join condition that equates an expression over one input with an expression over another. */
public record KeyEquality(RexNode left, RexNode right) {
    /** The equality that a conjunct is between the left columns and the right ones, or null. Ranges are half-open. */
    public static @Nullable KeyEquality of(RexNode conjunct, int leftFrom, int leftTo, int rightFrom, int rightTo) {
        if (conjunct.isA(SqlKind.EQUALS) && conjunct instanceof RexCall call) {
            for (int i = 0; i < 2; i++) {
                RexNode left = call.getOperands().get(i);
                RexNode right = call.getOperands().get(1 - i);
                if (Rexes.isOver(left, leftFrom, leftTo) && Rexes.isOver(right, rightFrom, rightTo)) {
                    return new KeyEquality(left, right);
                }
            }
        }
        return null;
    }
}
