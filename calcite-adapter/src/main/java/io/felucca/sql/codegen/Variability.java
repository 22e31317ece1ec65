package io.felucca.sql.codegen;

import io.felucca.planner.function.PluginFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlOperator;

/** When an expression's value can change. Each kind includes those before it. */
enum Variability {
    /** It is the same for every row of one run. */
    PER_RUN,
    /** It depends on nothing but the row's columns. */
    PER_ROW,
    /** It may differ for equal rows. */
    PER_CALL;

    static Variability of(RexNode node) {
        if (node instanceof RexLiteral || node instanceof RexDynamicParam) {
            return PER_RUN;
        } else if (node instanceof RexFieldAccess access) {
            return of(access.getReferenceExpr());
        } else if (node instanceof RexCall call) {
            return of(call);
        }
        return PER_ROW;
    }

    private static Variability of(RexCall call) {
        Variability operands = call instanceof RexOver || call instanceof RexSubQuery ? PER_ROW : PER_RUN;
        for (RexNode operand : call.getOperands()) {
            Variability one = of(operand);
            operands = one.compareTo(operands) > 0 ? one : operands;
        }
        SqlOperator operator = call.getOperator();
        boolean heldForRun = operands == PER_RUN
                && (operator instanceof HostFunction
                        || (operator instanceof PluginFunction plugin
                                && plugin.function().stable()
                                && !call.getOperands().isEmpty()));
        return heldForRun || (operator.isDeterministic() && !operator.isDynamicFunction()) ? operands : PER_CALL;
    }
}
