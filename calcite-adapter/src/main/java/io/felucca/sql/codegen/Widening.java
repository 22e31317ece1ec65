package io.felucca.sql.codegen;

import io.felucca.api.Type;
import io.felucca.sql.types.Types;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Sees through the casts that validation puts around the sides of a comparison. */
public final class Widening {
    private Widening() {}

    /** What is under casts that change no value's order or equality, and cannot fail. */
    public static RexNode strip(RexNode node) {
        if (!node.isA(SqlKind.CAST)
                || !CalciteCall.isBorder(((RexCall) node).getOperands().get(0))) {
            return node;
        }
        RexNode operand = ((RexCall) node).getOperands().get(0);
        Type from = Translator.type(operand);
        Type to = Translator.type(node);
        boolean widens = switch (to.kind()) {
            case VARCHAR ->
                from.kind() == Type.Kind.VARCHAR
                        && (to.precision() == Type.UNLIMITED
                                || (from.precision() != Type.UNLIMITED && from.precision() <= to.precision()));
            case TINYINT, SMALLINT, INTEGER, BIGINT ->
                from.isInteger() && from.kind().compareTo(to.kind()) <= 0;
            case DECIMAL ->
                (from.isInteger() || from.kind() == to.kind())
                        && wholeDigits(from) <= wholeDigits(to)
                        && from.scale() <= to.scale();
            default -> from.equals(to);
        };
        return widens ? strip(operand) : node;
    }

    private static int wholeDigits(Type type) {
        return Types.toCalcite(type, true).getPrecision() - type.scale();
    }
}
