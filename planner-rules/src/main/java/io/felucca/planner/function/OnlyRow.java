package io.felucca.planner.function;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** Whether a scalar subquery has a row, given how many it has. It fails if that is more than one. */
public final class OnlyRow extends SqlFunction {
    public static final SqlFunction INSTANCE = new OnlyRow();

    private OnlyRow() {
        super(
                "ONLY_ROW",
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.BOOLEAN_NOT_NULL,
                null,
                OperandTypes.NUMERIC,
                SqlFunctionCategory.SYSTEM);
    }
}
