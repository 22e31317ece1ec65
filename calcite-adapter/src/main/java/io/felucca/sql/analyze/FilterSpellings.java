package io.felucca.sql.analyze;

import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Respells FILTER and COUNTIF, where Calcite does not take them, as CASE inside an aggregate that skips NULLs. */
final class FilterSpellings {
    private static final Set<String> SKIP_BY_LAST = Set.of("ARG_MIN", "ARG_MAX", "MIN_BY", "MAX_BY");

    private FilterSpellings() {}

    /** Changes a call of OVER in place. */
    static void over(SqlCall over) {
        if (!(over.operand(0) instanceof SqlCall function)) {
            return;
        }
        boolean filtered = function.getKind() == SqlKind.FILTER;
        SqlCall aggregate = filtered ? function.operand(0) : function;
        if (name(aggregate).equals("COUNTIF") && aggregate.operandCount() == 1) {
            SqlParserPos position = aggregate.getParserPosition();
            aggregate = SqlStdOperatorTable.COUNT.createCall(position, when(aggregate.operand(0), one(position)));
        }
        if (filtered) {
            filter(aggregate, function.operand(1));
        }
        over.setOperand(0, aggregate);
    }

    /** A call of FILTER as it is, or if it is of a percentile, that call with the condition in its sort key. */
    static SqlNode percentile(SqlCall filter) {
        if (!(filter.operand(0) instanceof SqlCall ordered
                && ordered.getKind() == SqlKind.WITHIN_GROUP
                && ordered.operand(0).isA(Set.of(SqlKind.PERCENTILE_CONT, SqlKind.PERCENTILE_DISC)))) {
            return filter;
        }
        SqlNodeList keys = ordered.operand(1);
        keys.set(0, Orderings.replaceKey(keys.get(0), key -> when(filter.operand(1), key)));
        return ordered;
    }

    private static void filter(SqlCall aggregate, SqlNode condition) {
        if (aggregate.operandCount() == 0
                || !(aggregate.getOperator() instanceof SqlFunction)
                || aggregate.getOperator() instanceof PluginAggregateCall
                || Set.of("ARRAY_AGG", "SINGLE_VALUE", "LAG", "LEAD", "NTILE", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE")
                        .contains(name(aggregate))) {
            throw Syntax.unsupported(
                    aggregate, "FILTER with OVER for " + name(aggregate) + ", which need not skip a NULL,");
        }
        int argument = SKIP_BY_LAST.contains(name(aggregate)) ? aggregate.operandCount() - 1 : 0;
        SqlNode value = aggregate.operand(argument);
        aggregate.setOperand(argument, when(condition, Syntax.isStar(value) ? one(value.getParserPosition()) : value));
    }

    private static String name(SqlCall call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }

    private static SqlNode one(SqlParserPos position) {
        return SqlLiteral.createExactNumeric("1", position);
    }

    static SqlNode when(SqlNode condition, SqlNode value) {
        SqlParserPos position = value.getParserPosition();
        return new SqlCase(
                position, null, SqlNodeList.of(condition), SqlNodeList.of(value), SqlLiteral.createNull(position));
    }
}
