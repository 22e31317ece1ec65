package io.felucca.sql.analyze;

import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;

/**
 * Calcite takes some functions to be NOT NULL if an argument is, though they may find no row, or one with a NULL. Code
 * that trusted that type would read 0. So that argument is respelt as one that could be NULL.
 */
final class NullableResults {
    private static final Set<String> BY_FIRST = Set.of(
            "ARRAY_AGG",
            "LISTAGG",
            "STRING_AGG",
            "GROUP_CONCAT",
            "ARG_MIN",
            "ARG_MAX",
            "MIN_BY",
            "MAX_BY",
            "NTH_VALUE");

    /** Those that are NULL when EXCLUDE leaves a frame empty. */
    private static final Set<String> BY_FRAME = Set.of(
            "SUM",
            "AVG",
            "MIN",
            "MAX",
            "FIRST_VALUE",
            "LAST_VALUE",
            "ANY_VALUE",
            "MODE",
            "BIT_AND",
            "BIT_OR",
            "BIT_XOR",
            "BOOL_AND",
            "BOOL_OR",
            "EVERY",
            "SOME");

    private NullableResults() {}

    /** Changes a call in place. */
    static void respell(SqlCall call) {
        String name = name(call);
        if (BY_FIRST.contains(name)) {
            loosen(call, 0);
        } else if (name.equals("LAG") || name.equals("LEAD")) {
            loosen(call, 2);
        } else if (call.getKind() == SqlKind.WITHIN_GROUP
                && name(call.operand(0)).startsWith("PERCENTILE_")) {
            SqlNodeList keys = call.operand(1);
            keys.set(0, Orderings.replaceKey(keys.get(0), NullableResults::loose));
        } else if (call.getKind() == SqlKind.OVER
                && call.operand(0) instanceof SqlCall treated
                && mayExclude(call.operand(1))) {
            SqlCall function =
                    treated.isA(Set.of(SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS)) ? treated.operand(0) : treated;
            if (BY_FRAME.contains(name(function))) {
                loosen(function, 0);
            }
        }
    }

    /** The frame of a named window is not known yet. */
    private static boolean mayExclude(SqlNode frame) {
        return !(frame instanceof SqlWindow window)
                || (window.getRefName() != null && window.getLowerBound() == null)
                || !SqlWindow.isExcludeNoOthers(window.getExclude());
    }

    private static String name(SqlCall call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }

    private static void loosen(SqlCall call, int argument) {
        SqlNode value = argument < call.operandCount() ? call.operand(argument) : null;
        if (value != null
                && !(value instanceof SqlDynamicParam)
                && !Syntax.isStar(value)
                && !SqlUtil.isNullLiteral(value, false)) {
            call.setOperand(argument, loose(value));
        }
    }

    private static SqlNode loose(SqlNode value) {
        return FilterSpellings.when(SqlLiteral.createBoolean(true, value.getParserPosition()), value);
    }
}
