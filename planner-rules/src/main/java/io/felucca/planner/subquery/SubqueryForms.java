package io.felucca.planner.subquery;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.ImpliedAggregate;
import io.felucca.planner.rule.Rexes;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Puts each kind of subquery that SQL has in terms of the three that {@link Subquery} has. */
final class SubqueryForms {
    private final RexSubQuery written;
    private final RexBuilder builder;
    private final List<RexNode> operands;

    private SubqueryForms(RexSubQuery written, List<RexNode> operands) {
        this.written = written;
        this.builder = written.rel.getCluster().getRexBuilder();
        this.operands = operands;
    }

    /** An expression equal to a subquery as it was written, given its closed body and the operands of its call. */
    static RexNode call(RexSubQuery written, RelNode body, List<RexNode> operands) {
        return new SubqueryForms(written, operands).of(body);
    }

    private RexNode of(RelNode body) {
        boolean oneColumn = Rexes.width(body) == 1;
        SqlKind kind = written.getKind();
        if (kind == SqlKind.EXISTS) {
            return call(Subquery.Form.EXISTS, withoutColumns(body), SqlKind.EQUALS);
        } else if (kind == SqlKind.IN) {
            return call(Subquery.Form.SOME, body, SqlKind.EQUALS);
        } else if (kind == SqlKind.UNIQUE) {
            return not(call(Subquery.Form.EXISTS, repeats(body), SqlKind.EQUALS));
        } else if (kind == SqlKind.SCALAR_QUERY && oneColumn) {
            return call(Subquery.Form.SCALAR, body, SqlKind.EQUALS);
        } else if (kind == SqlKind.ARRAY_QUERY_CONSTRUCTOR && oneColumn) {
            return array(body);
        } else if (written.getOperator() instanceof SqlQuantifyOperator quantified
                && (oneColumn || SqlKind.BINARY_EQUALITY.contains(quantified.comparisonKind))) {
            return kind == SqlKind.SOME
                    ? call(Subquery.Form.SOME, body, quantified.comparisonKind)
                    : not(call(Subquery.Form.SOME, body, quantified.comparisonKind.negateNullSafe()));
        }
        throw new FeluccaException(
                SqlState.UNSUPPORTED, "this " + written.getOperator().getName() + " subquery is not supported");
    }

    private RexNode call(Subquery.Form form, RelNode body, SqlKind comparison) {
        Subquery subquery =
                new Subquery(form, body, comparison, written.getOperands().size());
        ClockInside timed = new ClockInside(subquery, operands);
        return timed.applies()
                ? timed.call(written.getType())
                : builder.makeCall(written.getType(), subquery, operands);
    }

    private RexNode not(RexNode value) {
        return builder.makeCall(written.getType(), SqlStdOperatorTable.NOT, List.of(value));
    }

    /** A tree that has rows just when this one has. */
    private static RelNode withoutColumns(RelNode rel) {
        boolean keepsSome = rel instanceof Project
                || (rel instanceof Aggregate aggregate
                        && aggregate.getGroupCount() > 0
                        && Aggregate.isSimple(aggregate))
                || (rel instanceof Sort sort && sort.offset == null && (sort.fetch == null || isPositive(sort.fetch)));
        return keepsSome ? withoutColumns(rel.getInput(0)) : rel;
    }

    private static boolean isPositive(RexNode count) {
        return count instanceof RexLiteral literal
                && literal.getValue() instanceof BigDecimal rows
                && rows.compareTo(BigDecimal.ONE) >= 0;
    }

    /** The rows with no NULL that occur more than once. */
    private RelNode repeats(RelNode body) {
        List<RexNode> whole = Rexes.refs(body).stream()
                .map(column -> builder.makeCall(SqlStdOperatorTable.IS_NOT_NULL, column))
                .toList();
        RelNode rows = Rexes.filter(body, whole);
        RelNode counted = ImpliedAggregate.of(
                rows,
                ImmutableBitSet.range(whole.size()),
                List.of(Nodes.call(SqlStdOperatorTable.COUNT, List.of(), rows, false)));
        RexNode count = Rexes.refs(counted).get(whole.size());
        RexNode one = builder.makeExactLiteral(BigDecimal.ONE);
        return Rexes.filter(counted, List.of(builder.makeCall(SqlStdOperatorTable.GREATER_THAN, count, one)));
    }

    /** ARRAY_AGG in the order of the subquery's ORDER BY, or else an empty array. */
    private RexNode array(RelNode body) {
        RelNode rows = body;
        int column = 0;
        if (body instanceof Project project
                && project.getInput() instanceof Sort
                && project.getProjects().get(0) instanceof RexInputRef source) {
            rows = project.getInput();
            column = source.getIndex();
        }
        AggregateCall collect = Nodes.call(SqlLibraryOperators.ARRAY_AGG, List.of(column), rows, true)
                .withCollation(rows instanceof Sort sort ? sort.getCollation() : RelCollations.EMPTY);
        RelNode collected = ImpliedAggregate.of(rows, ImmutableBitSet.of(), List.of(collect));
        RexNode array = builder.makeCall(
                builder.getTypeFactory().createTypeWithNullability(written.getType(), true),
                new Subquery(Subquery.Form.SCALAR, collected, SqlKind.EQUALS, 0),
                operands);
        RexNode empty = builder.makeCall(written.getType(), SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR, List.of());
        return builder.makeCall(written.getType(), SqlStdOperatorTable.COALESCE, List.of(array, empty));
    }
}
