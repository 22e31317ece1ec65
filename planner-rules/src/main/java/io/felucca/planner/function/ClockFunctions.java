package io.felucca.planner.function;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;

/** The functions whose value comes from a query's clock. None may be moved or folded to a constant. */
public final class ClockFunctions {
    /**
     * {@code NOW()}, and what {@code CURRENT_TIMESTAMP} and its kin are converted to: the clock in a continuous query,
     * and the time at which the statement began in any other.
     */
    public static final SqlFunction NOW = new ClockFunction("NOW");

    public static final SqlFunction WINDOW_START = new ClockFunction("WINDOW_START");
    public static final SqlFunction WINDOW_END = new ClockFunction("WINDOW_END");

    private ClockFunctions() {}

    /** Whether this is {@code WINDOW_START()} or {@code WINDOW_END()} itself. */
    public static boolean isBound(RexNode value) {
        return value instanceof RexCall call
                && (call.getOperator().equals(WINDOW_START)
                        || call.getOperator().equals(WINDOW_END));
    }

    /** Whether an expression has {@code WINDOW_START()} or {@code WINDOW_END()} in it. */
    public static boolean usesBound(RexNode value) {
        return isBound(value)
                || (value instanceof RexCall call && call.getOperands().stream().anyMatch(ClockFunctions::usesBound));
    }

    private static final class ClockFunction extends SqlFunction {
        ClockFunction(String name) {
            super(
                    name,
                    SqlKind.OTHER_FUNCTION,
                    call -> call.getTypeFactory()
                            .createTypeWithNullability(
                                    call.getTypeFactory().createSqlType(SqlTypeName.TIMESTAMP, 3), true),
                    null,
                    OperandTypes.NILADIC,
                    SqlFunctionCategory.TIMEDATE);
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }

        @Override
        public boolean isDynamicFunction() {
            return true;
        }
    }
}
