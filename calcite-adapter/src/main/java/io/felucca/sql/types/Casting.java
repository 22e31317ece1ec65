package io.felucca.sql.types;

import io.felucca.api.Type;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;

/** Casts that a planner adds. */
public final class Casting {
    private Casting() {}

    /** The expression, converted if it has another type. Text is never cut. */
    public static RexNode as(RexBuilder builder, RexNode expression, Type type) {
        Type own = Types.fromCalcite(expression.getType());
        boolean serves = own.equals(type)
                || (own.kind() == type.kind()
                        && (own.kind() == Type.Kind.VARCHAR || own.kind() == Type.Kind.VARBINARY));
        return serves ? expression : builder.makeAbstractCast(Types.toCalcite(type, true), expression, false);
    }
}
