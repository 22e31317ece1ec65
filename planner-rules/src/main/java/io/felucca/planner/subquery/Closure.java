package io.felucca.planner.subquery;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.function.PluginTableFunction;
import io.felucca.planner.rel.FlatMap;
import io.felucca.planner.rel.OuterRow;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Rexes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Makes each subquery a function of the outer values that it uses, so that no tree refers to a row outside itself. A
 * subquery in an expression becomes a call of a {@link Subquery}, and one in FROM a {@link Lateral}. UNNEST and table
 * functions become {@link FlatMap}s.
 */
final class Closure {
    private final List<OuterRow> around;

    /** What this level takes from the levels around it. */
    private final List<RexNode> arguments = new ArrayList<>();

    /** Whether this is a subquery on tables, in which the bounds of a report are those of the outer rows. */
    private final boolean borrowsBounds;

    private Closure(List<OuterRow> around, boolean borrowsBounds) {
        this.around = around;
        this.borrowsBounds = borrowsBounds;
    }

    static RelNode of(RelNode query) {
        Closure outermost = new Closure(List.of(), false);
        RelNode closed = outermost.close(query);
        if (!outermost.arguments.isEmpty()) {
            throw OuterRow.unsupported((RexFieldAccess) outermost.arguments.get(0));
        }
        return closed;
    }

    private RelNode close(RelNode rel) {
        Binder binder = new Binder(rel);
        if (rel instanceof Correlate correlate) {
            Closure inner = binder.inner(correlate.getRight());
            RelNode body = inner.close(correlate.getRight());
            boolean pads = correlate.getJoinType() == JoinRelType.LEFT;
            return new Lateral(close(correlate.getLeft()), binder.apply(inner.arguments), body, pads);
        }
        List<RelNode> inputs = rel.getInputs().stream().map(this::close).toList();
        if (rel instanceof Uncollect unnest) {
            SqlOperator operator =
                    unnest.withOrdinality ? SqlStdOperatorTable.UNNEST_WITH_ORDINALITY : SqlStdOperatorTable.UNNEST;
            return flatMap(inputs.get(0), operator, rel.getRowType());
        } else if (rel instanceof TableFunctionScan scan
                && scan.getCall() instanceof RexCall call
                && call.getOperator() instanceof PluginTableFunction) {
            List<RexNode> operands = binder.apply(call.getOperands());
            RelNode row = Rexes.project(
                    LogicalValues.createOneRow(rel.getCluster()),
                    operands,
                    Collections.nCopies(operands.size(), "argument"));
            return flatMap(row, call.getOperator(), rel.getRowType());
        }
        List<RexNode> written = StreamProperties.expressions(rel);
        List<RexNode> bound = binder.apply(written);
        if (bound.equals(written)) {
            return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
        } else if (rel instanceof Filter) {
            return Rexes.filter(inputs.get(0), bound);
        } else if (rel instanceof Project) {
            return Rexes.project(inputs.get(0), bound, rel.getRowType().getFieldNames());
        } else if (rel instanceof LogicalJoin join) {
            return Nodes.join(inputs.get(0), inputs.get(1), bound, join.getJoinType());
        }
        throw new FeluccaException(
                SqlState.UNSUPPORTED, "a subquery, or a column of an outer query, cannot stand here");
    }

    /** Just the rows that a function gives when it is called with each row's columns. */
    private static RelNode flatMap(RelNode rows, SqlOperator function, RelDataType rowType) {
        RexNode call = rows.getCluster().getRexBuilder().makeCall(rowType, function, Rexes.refs(rows));
        RelNode joined = new FlatMap(rows, (RexCall) call, false);
        return Rexes.select(joined, Rexes.range(Rexes.width(rows), Rexes.width(joined)));
    }

    /** Binds the references and subqueries in one node's expressions. */
    private final class Binder extends RexShuttle {
        private final RelNode owner;
        private final RexBuilder builder;

        Binder(RelNode owner) {
            this.owner = owner;
            this.builder = owner.getCluster().getRexBuilder();
        }

        Closure inner(RelNode subquery) {
            List<OuterRow> rows = Nodes.concat(around, List.of(new OuterRow(owner, around)));
            return new Closure(rows, !StreamProperties.readsStream(subquery));
        }

        @Override
        public RexNode visitCall(RexCall call) {
            return borrowsBounds && ClockFunctions.isBound(call) ? argument(call) : super.visitCall(call);
        }

        @Override
        public RexNode visitFieldAccess(RexFieldAccess access) {
            if (!(access.getReferenceExpr() instanceof RexCorrelVariable variable)) {
                return super.visitFieldAccess(access);
            }
            Optional<Integer> column = new OuterRow(owner, around).column(access, variable);
            if (column.isPresent() || isUnlisted(variable)) {
                int index = column.orElse(access.getField().getIndex());
                return Rexes.cast(builder, Nodes.inputRefs(owner).get(index), access.getType());
            }
            return argument(access);
        }

        private RexNode argument(RexNode outside) {
            if (!arguments.contains(outside)) {
                arguments.add(outside);
            }
            return OuterValue.of(arguments.indexOf(outside), outside.getType());
        }

        /** A window's predicate becomes a filter that does not list the variable for its row. */
        private boolean isUnlisted(RexCorrelVariable variable) {
            return couldOwn(owner, variable)
                    && around.stream()
                            .map(OuterRow::owner)
                            .noneMatch(outer ->
                                    outer.getVariablesSet().contains(variable.id) || couldOwn(outer, variable));
        }

        private static boolean couldOwn(RelNode rel, RexCorrelVariable variable) {
            return rel instanceof Filter && rel.getRowType().equals(variable.getType());
        }

        @Override
        public RexNode visitSubQuery(RexSubQuery subquery) {
            Closure inner = inner(subquery.rel);
            RelNode body = inner.close(subquery.rel);
            List<RexNode> operands = new ArrayList<>(apply(subquery.getOperands()));
            operands.addAll(apply(inner.arguments));
            return SubqueryForms.call(subquery, body, operands);
        }
    }
}
