package io.felucca.planner.function;

import io.felucca.api.Type;
import io.felucca.spi.Embedding;
import io.felucca.spi.ScalarFunction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A call that a similarity index can answer: a function with an {@link Embedding}, of a value from each side of a join.
 *
 * @param swapped whether the right side's value is the function's first argument
 */
public record Likeness(ScalarFunction function, RexNode left, RexNode right, boolean swapped) {
    private static final Set<SqlKind> INEQUALITIES =
            Set.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL, SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL);

    /** A condition that two values are at least so alike. The limit is a literal or a parameter. */
    public record Threshold(Likeness likeness, RexNode limit) {}

    /** The expression as such a call, given which expressions are values of the left side, and which of the right. */
    public static Optional<Likeness> of(RexNode expression, Predicate<RexNode> isLeft, Predicate<RexNode> isRight) {
        if (!(uncast(expression) instanceof RexCall call
                && call.getOperator() instanceof PluginFunction plugin
                && isIndexable(plugin.function()))) {
            return Optional.empty();
        }
        boolean swapped = isRight.test(call.getOperands().get(0));
        RexNode left = call.getOperands().get(swapped ? 1 : 0);
        RexNode right = call.getOperands().get(swapped ? 0 : 1);
        return isLeft.test(left) && isRight.test(right)
                ? Optional.of(new Likeness(plugin.function(), left, right, swapped))
                : Optional.empty();
    }

    /** The condition as {@code SIMILARITY(a, b) > t} or {@code DISTANCE(a, b) < t}, in any of their spellings. */
    public static Optional<Threshold> threshold(
            RexNode condition, Predicate<RexNode> isLeft, Predicate<RexNode> isRight) {
        if (!(condition instanceof RexCall call && call.isA(INEQUALITIES))) {
            return Optional.empty();
        }
        boolean reversed = isNumber(uncast(call.getOperands().get(0)));
        RexNode limit = uncast(call.getOperands().get(reversed ? 0 : 1));
        SqlKind kind = reversed ? call.getKind().reverse() : call.getKind();
        boolean below = kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
        return of(call.getOperands().get(reversed ? 1 : 0), isLeft, isRight)
                .filter(likeness -> isNumber(limit) && likeness.isDistance() == below)
                .map(likeness -> new Threshold(likeness, limit));
    }

    public boolean isDistance() {
        return function.embedding().orElseThrow().isDistance();
    }

    private static boolean isIndexable(ScalarFunction function) {
        List<Type> parameters = function.parameters();
        return function.deterministic()
                && function.result().equals(Type.DOUBLE)
                && parameters.size() == 2
                && parameters.get(0).equals(parameters.get(1))
                && !(function.variadic() || function.acceptsNull(0) || function.acceptsNull(1))
                && function.embedding().isPresent();
    }

    private static boolean isNumber(RexNode node) {
        return SqlTypeUtil.isNumeric(node.getType())
                && (node instanceof RexDynamicParam || (node instanceof RexLiteral literal && !literal.isNull()));
    }

    private static RexNode uncast(RexNode node) {
        return node.isA(SqlKind.CAST) && node.getType().getSqlTypeName() == SqlTypeName.DOUBLE
                ? uncast(((RexCall) node).getOperands().get(0))
                : node;
    }
}
