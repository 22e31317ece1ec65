package io.felucca.sql.finite;

import io.felucca.api.Type;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.codegen.Widening;
import io.felucca.sql.scalar.Casts;
import io.felucca.sql.types.Casting;
import io.felucca.sql.types.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** An equality that a hash table can test: its two sides hold equal values in the same form. */
record Equality(RexNode left, RexNode right, boolean nullMatches) {
    /** The condition as such an equality, turned so that its sides are of the given kinds. */
    static Optional<Equality> of(
            RexBuilder builder, RexNode condition, Predicate<RexNode> isLeft, Predicate<RexNode> isRight) {
        boolean nullMatches = condition.isA(SqlKind.IS_NOT_DISTINCT_FROM);
        if (!(condition.isA(SqlKind.EQUALS) || nullMatches) || !Expressions.isDeterministic(condition)) {
            return Optional.empty();
        }
        List<RexNode> sides = ((RexCall) condition).getOperands();
        for (int i = 0; i < 2; i++) {
            RexNode left = sides.get(i);
            RexNode right = sides.get(1 - i);
            if (!left.getType().isStruct() && isLeft.test(left) && isRight.test(right)) {
                return inOneForm(builder, Widening.strip(left), Widening.strip(right), nullMatches);
            }
        }
        return Optional.empty();
    }

    private static Optional<Equality> inOneForm(RexBuilder builder, RexNode left, RexNode right, boolean nullMatches) {
        Type a = Draft.type(left);
        Type b = Draft.type(right);
        if ((a.isInteger() && b.isInteger())
                || (a.kind() == Type.Kind.DECIMAL && b.kind() == a.kind() && a.scale() == b.scale())) {
            return Optional.of(new Equality(left, right, nullMatches));
        }
        Type common = Casts.common(a, b);
        return common.kind() == Type.Kind.DECIMAL && common.precision() > Types.MAX_DIGITS
                ? Optional.empty()
                : Optional.of(new Equality(
                        Casting.as(builder, left, common), Casting.as(builder, right, common), nullMatches));
    }
}
