package io.felucca.sql.analyze;

import java.util.Arrays;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Lets a BIGINT, as a time in epoch milliseconds, have a RANGE frame of an interval. */
final class IntervalFrames {
    private IntervalFrames() {}

    /** Replaces in a window that is ordered by a BIGINT each such interval with its milliseconds. */
    static void respell(SqlWindow window, SqlValidatorScope scope) {
        if (window.isRows() || window.getOrderList().size() != 1) {
            return;
        }
        for (SqlNode bound : Arrays.asList(window.getLowerBound(), window.getUpperBound())) {
            if (bound instanceof SqlCall away
                    && away.operand(0) instanceof SqlIntervalLiteral interval
                    && !interval.getTypeName().isYearMonth()
                    && isBigint(window.getOrderList().get(0), scope)) {
                long millis =
                        SqlParserUtil.intervalToMillis(interval.getValueAs(SqlIntervalLiteral.IntervalValue.class));
                if (millis >= 0) {
                    away.setOperand(
                            0, SqlLiteral.createExactNumeric(Long.toString(millis), interval.getParserPosition()));
                }
            }
        }
    }

    private static boolean isBigint(SqlNode key, SqlValidatorScope scope) {
        return Orderings.isDirection(key)
                ? isBigint(((SqlCall) key).operand(0), scope)
                : scope.getValidator().deriveType(scope, key).getSqlTypeName() == SqlTypeName.BIGINT;
    }
}
