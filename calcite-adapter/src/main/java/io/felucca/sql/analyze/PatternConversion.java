package io.felucca.sql.analyze;

import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.planner.rel.PatternMatch;
import io.felucca.planner.rel.PatternTerm;
import io.felucca.planner.rule.Rexes;
import io.felucca.sql.parse.Recognize;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlLiteral;

/**
 * Turns the query that stands for a {@code MATCH_RECOGNIZE} into a {@link PatternMatch}, over just the columns that it needs.
 *
 * <pre>
 * Project(k, $TERM0(x) + 1)                          Project(k, term + 1)
 *   Filter(MATCH_RECOGNIZE(k, t, $TERM1(x) > 0))  =>   PatternMatch
 *     input                                              Project(k, t, x)
 *                                                          input
 * </pre>
 */
final class PatternConversion {
    private final Recognize.Parts parts;
    private final RexBuilder builder;

    /** What the pattern's input is to hold. */
    private final List<RexNode> columns = new ArrayList<>();

    private PatternConversion(Recognize.Parts parts, RexBuilder builder) {
        this.parts = parts;
        this.builder = builder;
    }

    static RelNode convert(Recognize.Parts parts, RelNode query) {
        Filter filter = (Filter) (query instanceof Filter ? query : query.getInput(0));
        RexBuilder builder = query.getCluster().getRexBuilder();
        List<RexNode> items =
                query instanceof Project project ? project.getProjects() : builder.identityProjects(query.getRowType());
        return new PatternConversion(parts, builder)
                .convert(filter, items, query.getRowType().getFieldNames());
    }

    private RelNode convert(Filter filter, List<RexNode> items, List<String> labels) {
        List<RexNode> operands = ((RexCall) filter.getCondition()).getOperands();
        operands.subList(0, parts.keys()).forEach(this::place);
        int keys = columns.size();
        items.stream().filter(RexInputRef.class::isInstance).forEach(this::place);
        int shown = columns.size();
        List<RelFieldCollation> order = parts.order().stream()
                .map(key -> key.withFieldIndex(
                        place(operands.get(key.getFieldIndex())).getIndex()))
                .toList();
        checkOrder(order);
        Stream.concat(items.stream(), operands.stream()).forEach(expression -> placeColumns(expression, false));

        NavigableMap<Integer, PatternMatch.Condition> conditions = new TreeMap<>();
        for (int i = 0; i < parts.defined().size(); i++) {
            List<PatternTerm> terms = new ArrayList<>();
            RexNode test = overTerms(operands.get(parts.firstCondition() + i), 0, terms);
            conditions.put(parts.defined().get(i), new PatternMatch.Condition(List.copyOf(terms), test));
        }
        List<PatternTerm> measures = new ArrayList<>();
        List<RexNode> results = items.stream()
                .map(item -> item instanceof RexInputRef ? place(item) : overTerms(item, shown, measures))
                .toList();
        List<String> names = columns.stream()
                .map(column -> column instanceof RexInputRef ref
                        ? filter.getRowType().getFieldNames().get(ref.getIndex())
                        : "context")
                .toList();
        RelNode match = new PatternMatch(
                Rexes.project(filter.getInput(), columns, names),
                new PatternMatch.Spec(parts.clause(), keys, shown, order, conditions, List.copyOf(measures)),
                parts.position().toString());
        return Rexes.project(match, results, labels);
    }

    private RexInputRef place(RexNode column) {
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return new RexInputRef(columns.indexOf(column), column.getType());
    }

    /** The input must be complete before any term is made, since a variable's name comes after its last column. */
    private void placeColumns(RexNode expression, boolean inTerm) {
        if (expression instanceof RexFieldAccess) {
            throw parts.position()
                    .error(SqlState.UNSUPPORTED, "MATCH_RECOGNIZE cannot read the columns of an outer query");
        } else if (inTerm && isColumn(expression)) {
            place(expression);
        } else if (expression instanceof RexCall call) {
            call.getOperands()
                    .forEach(operand -> placeColumns(operand, inTerm || call.getOperator() instanceof TermCall));
        }
    }

    private static boolean isColumn(RexNode expression) {
        return expression instanceof RexInputRef
                || (expression instanceof RexCall call && PatternTerms.isContext(call.getOperator()));
    }

    private void checkOrder(List<RelFieldCollation> order) {
        for (RelFieldCollation key : order) {
            Orderings.check(
                    columns.get(key.getFieldIndex()).getType(),
                    SqlLiteral.createNull(parts.position().toCalcite()));
        }
        Type time = parts.clause().within() == 0
                ? Type.TIMESTAMP
                : Types.fromCalcite(columns.get(order.get(0).getFieldIndex()).getType());
        if (!time.equals(Type.TIMESTAMP) && !time.isInteger()) {
            throw parts.position()
                    .error(
                            SqlState.BAD_SQL,
                            "WITHIN measures the first key of ORDER BY, which is " + time
                                    + ", but must be a TIMESTAMP or a BIGINT of epoch milliseconds");
        }
    }

    /** The expression over a row in which the terms, to which it adds its own, start at the given column. */
    private RexNode overTerms(RexNode expression, int first, List<PatternTerm> terms) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                if (!(call.getOperator() instanceof TermCall operator)) {
                    return super.visitCall(call);
                }
                PatternTerm term = operator.term(call.getOperands().stream()
                        .map(PatternConversion.this::overRow)
                        .toList());
                if (!terms.contains(term)) {
                    terms.add(term);
                }
                return new RexInputRef(first + terms.indexOf(term), term.type());
            }
        });
    }

    private RexNode overRow(RexNode argument) {
        return argument.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return place(column);
            }

            @Override
            public RexNode visitCall(RexCall call) {
                if (call.getOperator().equals(TermCall.VARIABLE)) {
                    return builder.makeInputRef(call.getType(), columns.size());
                }
                return isColumn(call) ? place(call) : super.visitCall(call);
            }
        });
    }
}
