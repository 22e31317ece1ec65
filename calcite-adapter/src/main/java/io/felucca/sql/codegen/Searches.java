package io.felucca.sql.codegen;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.Sarg;

/** Spells out SEARCH, which is how Calcite holds IN and BETWEEN on constants. */
public record Searches(RexBuilder builder) {
    /** The same test as comparisons, AND and OR. */
    public RexNode expand(RexCall search) {
        RexNode sought = search.getOperands().get(0);
        RexLiteral literal = (RexLiteral) search.getOperands().get(1);
        Sarg<?> sarg = Objects.requireNonNull(literal.getValueAs(Sarg.class));
        boolean negated = sarg.isComplementedPoints();
        List<RexNode> terms = new ArrayList<>();
        for (Range<?> range : (negated ? sarg.rangeSet.complement() : sarg.rangeSet).asRanges()) {
            terms.add(within(sought, range, literal.getType()));
        }
        RexNode found = terms.isEmpty()
                ? builder.makeCall(SqlStdOperatorTable.NOT_EQUALS, sought, sought)
                : terms.size() == 1 ? terms.get(0) : builder.makeCall(SqlStdOperatorTable.OR, terms);
        RexNode result = negated ? builder.makeCall(SqlStdOperatorTable.NOT, found) : found;
        return switch (sarg.nullAs) {
            case TRUE -> builder.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, result);
            case FALSE -> builder.makeCall(SqlStdOperatorTable.IS_TRUE, result);
            case UNKNOWN -> result;
        };
    }

    private RexNode within(RexNode sought, Range<?> range, RelDataType type) {
        if (range.hasLowerBound()
                && range.hasUpperBound()
                && range.lowerEndpoint().equals(range.upperEndpoint())) {
            return compare(SqlStdOperatorTable.EQUALS, sought, range.lowerEndpoint(), type);
        }
        List<RexNode> bounds = new ArrayList<>();
        if (range.hasLowerBound()) {
            SqlOperator above = range.lowerBoundType() == BoundType.OPEN
                    ? SqlStdOperatorTable.GREATER_THAN
                    : SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
            bounds.add(compare(above, sought, range.lowerEndpoint(), type));
        }
        if (range.hasUpperBound()) {
            SqlOperator below = range.upperBoundType() == BoundType.OPEN
                    ? SqlStdOperatorTable.LESS_THAN
                    : SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
            bounds.add(compare(below, sought, range.upperEndpoint(), type));
        }
        return bounds.isEmpty()
                ? builder.makeCall(SqlStdOperatorTable.EQUALS, sought, sought)
                : bounds.size() == 1 ? bounds.get(0) : builder.makeCall(SqlStdOperatorTable.AND, bounds);
    }

    private RexNode compare(SqlOperator comparison, RexNode sought, Object bound, RelDataType type) {
        RexNode literal;
        if (bound instanceof NlsString text) {
            literal = builder.makeCharLiteral(text);
        } else if (bound instanceof BigDecimal number && SqlTypeUtil.isExactNumeric(type)) {
            literal = builder.makeExactLiteral(number);
        } else {
            literal = builder.makeLiteral(bound, type);
        }
        return builder.makeCall(comparison, sought, literal);
    }
}
