package io.felucca.sql.analyze;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.function.ContextFunction;
import io.felucca.planner.rel.SharedRows;
import io.felucca.planner.rel.StreamProperties;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * Calcite copies an item of WITH to each place that names it. This marks the copies that could then differ, because they
 * draw values for the rows of a stream.
 */
final class SharedItems {
    /** The query of each item that is named more than once, and its number. */
    private final IdentityHashMap<SqlNode, Integer> repeated = new IdentityHashMap<>();

    void note(SqlWith with) {
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            if (uses(with, item.name.getSimple()) > 1) {
                repeated.putIfAbsent(item.query, repeated.size());
            }
        }
    }

    /** Every item of FROM has an alias by now. */
    private static int uses(@Nullable SqlNode node, String name) {
        if (node instanceof SqlCall call
                && call.getKind() == SqlKind.AS
                && call.operand(0) instanceof SqlIdentifier source
                && source.isSimple()) {
            return source.getSimple().equalsIgnoreCase(name) ? 1 : 0;
        }
        List<SqlNode> parts = node instanceof SqlCall call
                ? call.getOperandList()
                : node instanceof SqlNodeList list ? list : List.of();
        return parts.stream().mapToInt(part -> uses(part, name)).sum();
    }

    /** A query's tree, marked if it is such a copy. */
    RelNode mark(SqlNode query, RelNode rel) {
        Integer item = repeated.get(query);
        return item != null
                        && StreamProperties.readsStream(rel)
                        && draws(rel)
                        && RelOptUtil.getVariablesUsed(rel).isEmpty()
                ? new SharedRows(rel, item)
                : rel;
    }

    private static boolean draws(RelNode rel) {
        return StreamProperties.expressions(rel).stream().anyMatch(SharedItems::draws)
                || (rel instanceof TableFunctionScan scan && draws(scan.getCall()))
                || rel.getInputs().stream().anyMatch(SharedItems::draws);
    }

    /** The clock and the contexts change too, but are the same wherever they are read. */
    private static boolean draws(RexNode value) {
        if (!(value instanceof RexCall call)) {
            return false;
        }
        SqlOperator operator = call.getOperator();
        boolean common = operator.equals(ClockFunctions.NOW)
                || ClockFunctions.isBound(call)
                || operator instanceof ContextFunction;
        return (!common && (operator.isDynamicFunction() || !operator.isDeterministic()))
                || (call instanceof RexSubQuery subquery && draws(subquery.rel))
                || call.getOperands().stream().anyMatch(SharedItems::draws);
    }
}
