package io.felucca.planner.rule;

import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import java.math.BigDecimal;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** How far apart a join's condition lets the times of its two rows be. */
public final class TimeBounds {
    /** Larger constants are not taken as bounds, so that sums of them cannot overflow. */
    private static final BigDecimal LARGEST = BigDecimal.valueOf(1L << 50);

    private final Join join;

    /** The least and the greatest that the right row's time may exceed the left's by. */
    private long least = Long.MIN_VALUE;

    private long greatest = Long.MAX_VALUE;

    /** A sum of milliseconds: a constant, and each side's time so many times. */
    private static final class Sum {
        long constant;
        int left;
        int right;
    }

    TimeBounds(Join join) {
        this.join = join;
        Rexes.conjuncts(join.getCondition()).forEach(this::tighten);
    }

    /** Whether a join's condition bounds the times of its rows both ways. */
    public static boolean areFinite(Join join) {
        return new TimeBounds(join).areFinite();
    }

    boolean areFinite() {
        return least != Long.MIN_VALUE && greatest != Long.MAX_VALUE;
    }

    /** For how long after its own time a row of one side can still meet a new row of the other. */
    long reach(boolean left) {
        return Math.max(0, left ? greatest : -least);
    }

    private void tighten(RexNode conjunct) {
        Sum sum = new Sum();
        if (!(conjunct instanceof RexCall comparison
                && comparison.isA(SqlKind.BINARY_COMPARISON)
                && add(sum, comparison.getOperands().get(0), 1)
                && add(sum, comparison.getOperands().get(1), -1)
                && Math.abs(sum.right) == 1
                && sum.left == -sum.right)) {
            return;
        }
        // The comparison is of (right - left) with this bound. Taking < as <= only keeps a row a moment longer.
        long bound = -sum.constant * sum.right;
        SqlKind kind =
                sum.right == 1 ? comparison.getKind() : comparison.getKind().reverse();
        if (kind == SqlKind.EQUALS || kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL) {
            greatest = Math.min(greatest, bound);
        }
        if (kind == SqlKind.EQUALS || kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL) {
            least = Math.max(least, bound);
        }
    }

    /** Adds an expression to a sum, and says whether it was made of nothing but times and constants. */
    private boolean add(Sum sum, RexNode term, int sign) {
        if (term instanceof RexInputRef column) {
            int leftWidth = Rexes.width(join.getLeft());
            boolean left = column.getIndex() < leftWidth;
            sum.left += left ? sign : 0;
            sum.right += left ? 0 : sign;
            return isTime(join.getInput(left ? 0 : 1), column.getIndex() - (left ? 0 : leftWidth));
        } else if (!isMillis(term)) {
            return false;
        } else if (term instanceof RexLiteral literal) {
            boolean small = literal.getValue() instanceof BigDecimal millis
                    && millis.abs().compareTo(LARGEST) < 0;
            sum.constant += small ? sign * Objects.requireNonNull(literal.getValueAs(Long.class)) : 0;
            return small;
        } else if (!(term instanceof RexCall call)) {
            return false;
        } else if (call.isA(SqlKind.PLUS) || call.isA(SqlKind.MINUS)) {
            return add(sum, call.getOperands().get(0), sign)
                    && add(sum, call.getOperands().get(1), call.isA(SqlKind.PLUS) ? sign : -sign);
        } else {
            return keepsMillis(call) && add(sum, call.getOperands().get(0), sign);
        }
    }

    private static boolean isMillis(RexNode term) {
        SqlTypeName type = term.getType().getSqlTypeName();
        return type == SqlTypeName.TIMESTAMP
                || type == SqlTypeName.INTERVAL_DAY_SECOND
                || (term instanceof RexLiteral && SqlTypeName.DAY_INTERVAL_TYPES.contains(type))
                || SqlTypeUtil.isIntType(term.getType());
    }

    /** Whether a call gives its one operand's milliseconds in another type. */
    private static boolean keepsMillis(RexCall call) {
        if (call.isA(SqlKind.CAST)) {
            return !SqlTypeUtil.isInterval(call.getType())
                    && !SqlTypeUtil.isInterval(call.getOperands().get(0).getType());
        }
        return call.getOperator().getName().equals("TIMESTAMP_MILLIS")
                || call.getOperator().getName().equals("UNIX_MILLIS");
    }

    /** Whether a column is the time of a stream's row. */
    private static boolean isTime(RelNode tree, int column) {
        RelNode rel = tree.stripped();
        if (rel instanceof StreamScan scan) {
            return column == scan.stream().timeColumn() || column == Rexes.width(scan) - 1;
        } else if (rel instanceof Project project) {
            return project.getProjects().get(column) instanceof RexInputRef source
                    && isTime(project.getInput(), source.getIndex());
        }
        if (rel instanceof Join join) {
            int leftWidth = Rexes.width(join.getLeft());
            return column < leftWidth ? isTime(join.getLeft(), column) : isTime(join.getRight(), column - leftWidth);
        }
        return (rel instanceof Filter || rel instanceof StreamWindow || rel instanceof Report)
                && isTime(rel.getInput(0), column);
    }
}
