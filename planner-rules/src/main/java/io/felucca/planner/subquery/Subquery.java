package io.felucca.planner.subquery;

import java.math.BigDecimal;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A subquery in an expression, as a function. Its operands are the values that IN, SOME or ALL compare, and then the
 * arguments to which its body refers as {@link OuterValue}s.
 */
final class Subquery extends SqlFunction {
    /** What is asked of the rows. */
    enum Form {
        EXISTS,
        /** Whether a comparison holds for one of them. IN and ALL are put this way. */
        SOME,
        SCALAR
    }

    final Form form;
    final RelNode body;

    /** For {@link Form#SOME}: the comparison, and how many values it compares with each row. */
    final SqlKind comparison;

    final int compared;

    Subquery(Form form, RelNode body, SqlKind comparison, int compared) {
        super("SUBQUERY" + body.getId(), SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
        this.form = form;
        this.body = body;
        this.comparison = comparison;
        this.compared = compared;
    }

    static Subquery of(RexCall call) {
        return (Subquery) call.getOperator();
    }

    /** Whether the body's shape lets it have no more than one row. */
    boolean hasOneRowAtMost() {
        RelNode rel = body;
        while (rel instanceof Project || rel instanceof Filter || rel instanceof Sort) {
            if (rel instanceof Sort sort && sort.fetch instanceof RexLiteral rows && isOne(rows)) {
                return true;
            }
            rel = rel.getInput(0);
        }
        return (rel instanceof Aggregate aggregate && aggregate.getGroupCount() == 0 && Aggregate.isSimple(aggregate))
                || (rel instanceof Values values && values.getTuples().size() <= 1);
    }

    private static boolean isOne(RexLiteral rows) {
        return rows.getValue() instanceof BigDecimal count && count.compareTo(BigDecimal.ONE) == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
