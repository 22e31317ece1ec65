package io.felucca.sql.finite;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.OuterRow;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.codegen.RowComparisons;
import io.felucca.sql.codegen.Searches;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A query or subquery that is being planned, and the values that it takes from outside: parameters, {@code NOW()} and
 * the columns of outer rows. In its expressions each of those becomes a parameter of its own.
 */
final class Level {
    private final RexBuilder builder;
    private final List<OuterRow> around;
    private final List<RexNode> arguments = new ArrayList<>();
    private boolean deterministic = true;

    Level(RexBuilder builder) {
        this(builder, List.of());
    }

    private Level(RexBuilder builder, List<OuterRow> around) {
        this.builder = builder;
        this.around = around;
    }

    /** The level of a subquery that belongs to one of this level's nodes. */
    Level inner(RelNode owner) {
        return new Level(
                builder,
                Stream.concat(around.stream(), Stream.of(new OuterRow(owner, around)))
                        .toList());
    }

    RexBuilder builder() {
        return builder;
    }

    /** What stands for each of this level's parameters in the level around it. It grows as expressions are adopted. */
    List<RexNode> arguments() {
        return arguments;
    }

    /** Whether an adopted expression depends on an outer row. */
    boolean isCorrelated(RexNode adopted) {
        if (adopted instanceof RexDynamicParam parameter) {
            return arguments.get(parameter.getIndex()) instanceof RexFieldAccess;
        }
        return adopted instanceof RexCall call && call.getOperands().stream().anyMatch(this::isCorrelated);
    }

    /** Takes an expression of one of Calcite's nodes, and plans its subqueries. */
    RexNode adopt(RexNode expression, RelNode owner) {
        RexNode adopted = expression.accept(new Adopter(owner));
        deterministic &= Expressions.isDeterministic(adopted);
        return adopted;
    }

    /** Notes that the level's rows may differ between two runs with equal arguments. */
    void noteChanging() {
        deterministic = false;
    }

    private RexNode parameter(RexNode outside) {
        int index = arguments.indexOf(outside);
        if (index < 0) {
            index = arguments.size();
            arguments.add(outside);
        }
        return builder.makeDynamicParam(outside.getType(), index);
    }

    private final class Adopter extends RexShuttle {
        private final RelNode owner;

        Adopter(RelNode owner) {
            this.owner = owner;
        }

        @Override
        public RexNode visitDynamicParam(RexDynamicParam parameter) {
            return parameter(parameter);
        }

        @Override
        public RexNode visitCall(RexCall call) {
            if (call.isA(SqlKind.SEARCH)) {
                return new Searches(builder).expand(call).accept(this);
            }
            Optional<RexNode> byField = new RowComparisons(builder).expand(call);
            if (byField.isPresent()) {
                return byField.get().accept(this);
            }
            return call.getOperator().equals(ClockFunctions.NOW) ? parameter(call) : super.visitCall(call);
        }

        @Override
        public RexNode visitFieldAccess(RexFieldAccess access) {
            if (!(access.getReferenceExpr() instanceof RexCorrelVariable variable)) {
                return super.visitFieldAccess(access);
            }
            return new OuterRow(owner, around)
                    .column(access, variable)
                    .<RexNode>map(column -> new RexInputRef(column, access.getType()))
                    .orElseGet(() -> parameter(access));
        }

        @Override
        public RexNode visitSubQuery(RexSubQuery subquery) {
            SqlKind kind = subquery.getKind();
            List<Type> compared = Draft.types(subquery.getOperands());
            boolean supported = switch (kind) {
                case EXISTS, IN, UNIQUE -> true;
                case SOME, ALL, SCALAR_QUERY, ARRAY_QUERY_CONSTRUCTOR ->
                    subquery.rel.getRowType().getFieldCount() == 1
                            || (subquery.getOperator() instanceof SqlQuantifyOperator quantified
                                    && SqlKind.BINARY_EQUALITY.contains(quantified.comparisonKind));
                default -> false;
            };
            if (!supported) {
                throw new FeluccaException(
                        SqlState.UNSUPPORTED,
                        "this " + subquery.getOperator().getName() + " subquery is not supported");
            }
            Level inner = inner(owner);
            RelPlanner planner = new RelPlanner(inner, subquery.rel);
            Operator plan = kind == SqlKind.EXISTS ? planner.plan(ImmutableBitSet.of()) : planner.plan();
            List<RexNode> operands = new ArrayList<>(apply(subquery.getOperands()));
            operands.addAll(apply(inner.arguments));
            return builder.makeCall(
                    subquery.getType(),
                    new Subquery(
                            subquery.getOperator(), plan, compared, Draft.types(inner.arguments), inner.deterministic),
                    operands);
        }
    }
}
