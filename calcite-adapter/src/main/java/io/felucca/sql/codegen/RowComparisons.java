package io.felucca.sql.codegen;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Spells out comparisons of two row constructors, such as {@code (a, b) < (1, 2)}, as comparisons of their fields. */
public record RowComparisons(RexBuilder builder) {
    /** The same test on the fields, if the call is such a comparison. */
    public Optional<RexNode> expand(RexCall call) {
        if (!call.isA(SqlKind.BINARY_COMPARISON)) {
            return Optional.empty();
        }
        List<RexNode> left = fields(call.getOperands().get(0));
        List<RexNode> right = fields(call.getOperands().get(1));
        if (left.isEmpty() || left.size() != right.size()) {
            return Optional.empty();
        }
        SqlOperator comparison = call.getOperator();
        int last = left.size() - 1;
        RexNode result = builder.makeCall(comparison, left.get(last), right.get(last));
        for (int i = last - 1; i >= 0; i--) {
            List<RexNode> pair = List.of(left.get(i), right.get(i));
            result = switch (call.getKind()) {
                case EQUALS, IS_NOT_DISTINCT_FROM ->
                    builder.makeCall(SqlStdOperatorTable.AND, builder.makeCall(comparison, pair), result);
                case NOT_EQUALS, IS_DISTINCT_FROM ->
                    builder.makeCall(SqlStdOperatorTable.OR, builder.makeCall(comparison, pair), result);
                // The first fields that are not known to be equal decide.
                default ->
                    builder.makeCall(
                            builder.getTypeFactory().createTypeWithNullability(call.getType(), true),
                            SqlStdOperatorTable.CASE,
                            List.of(
                                    builder.makeCall(SqlStdOperatorTable.EQUALS, pair),
                                    result,
                                    builder.makeCall(comparison, pair)));
            };
        }
        return Optional.of(result);
    }

    /** Casts of a row only bring its fields to the types in which they are compared anyway. */
    private static List<RexNode> fields(RexNode node) {
        if (node.isA(SqlKind.CAST)) {
            return fields(((RexCall) node).getOperands().get(0));
        }
        return node.isA(SqlKind.ROW) ? ((RexCall) node).getOperands() : List.of();
    }
}
