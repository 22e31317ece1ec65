package io.felucca.sql.analyze;

import io.felucca.api.SqlState;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Refuses a short query that would become a huge one. Calcite copies some operands, as when {@code NULLIF(a, b)} becomes
 * {@code CASE WHEN a = b THEN NULL ELSE a END}, so each level of nesting can double the work.
 */
final class Growth {
    private static final long FREE_NODES = 20_000;
    private static final long MOST_GROWTH = 50;

    private final IdentityHashMap<SqlNode, Long> sizes = new IdentityHashMap<>();

    private long written;

    private Growth() {}

    static void check(SqlNode query) {
        new Growth().size(query);
    }

    private long size(SqlNode node) {
        Long known = sizes.get(node);
        if (known != null) {
            return known;
        }
        List<SqlNode> parts = node instanceof SqlCall call
                ? call.getOperandList()
                : node instanceof SqlNodeList list ? list : List.of();
        written++;
        long size = 1;
        for (int i = 0; i < parts.size(); i++) {
            size += parts.get(i) == null ? 0 : size(parts.get(i)) * copies(node, parts, i);
        }
        if (size > FREE_NODES + MOST_GROWTH * written) {
            throw Syntax.position(node)
                    .error(SqlState.OVER_LIMIT, "this expression is too complex. Compute its parts in a subquery.");
        }
        if (!parts.isEmpty()) {
            sizes.put(node, size);
        }
        return size;
    }

    private static long copies(SqlNode node, List<SqlNode> operands, int operand) {
        // A function has no kind until it is validated.
        String name = node instanceof SqlCall call ? call.getOperator().getName() : "";
        if (name.equalsIgnoreCase("GREATEST") || name.equalsIgnoreCase("LEAST")) {
            return operands.size() + 1L;
        } else if (name.equalsIgnoreCase("NULLIF") || node.getKind() == SqlKind.BETWEEN) {
            return operand == 0 ? 2 : 1;
        }
        return switch (node.getKind()) {
            case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> 3;

            case IN, NOT_IN, SOME, ALL ->
                operand == 0 && operands.size() > 1 && operands.get(1) instanceof SqlNodeList list ? list.size() : 1;
            default -> 1;
        };
    }
}
