package io.felucca.sql.analyze;

import io.felucca.sql.types.Types;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Refuses to order by a plug-in's type. Calcite checks that only for comparisons, MIN and MAX. */
final class Orderings {
    private static final List<SqlKind> DIRECTIONS =
            List.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    private Orderings() {}

    /** Checks what an aggregate or an OVER clause orders by. */
    static void check(SqlCall call, SqlValidatorScope scope) {
        for (SqlNode key : keys(call)) {
            SqlNode value = key;
            while (isDirection(value)) {
                value = ((SqlCall) value).operand(0);
            }
            check(scope.getValidator().deriveType(scope, value), value);
        }
    }

    static void check(RelDataType type, SqlNode key) {
        RelDataType element = type.getComponentType();
        if (element != null) {
            check(element, key);
        } else if (Types.isAbstract(type)) {
            throw Syntax.invalid(key, "values of type " + Types.fromCalcite(type) + " have no order");
        }
    }

    /** Whether this is DESC, NULLS FIRST or NULLS LAST around a key. */
    static boolean isDirection(SqlNode node) {
        return DIRECTIONS.contains(node.getKind());
    }

    /** A term of an ORDER BY with another key, in the same direction. */
    static SqlNode replaceKey(SqlNode term, UnaryOperator<SqlNode> replacement) {
        if (term instanceof SqlCall directed && isDirection(term)) {
            directed.setOperand(0, replaceKey(directed.operand(0), replacement));
            return directed;
        }
        return replacement.apply(term);
    }

    private static List<SqlNode> keys(SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        SqlNode last = operands.isEmpty() ? null : operands.get(operands.size() - 1);
        return switch (call.getKind()) {
            case MIN, MAX, ARG_MIN, ARG_MAX -> last == null || Syntax.isStar(last) ? List.of() : List.of(last);
            case OVER -> last instanceof SqlWindow window ? window.getOrderList() : List.of();
            case WITHIN_GROUP, ARRAY_AGG, STRING_AGG -> last instanceof SqlNodeList list ? list : List.of();
            default -> List.of();
        };
    }
}
