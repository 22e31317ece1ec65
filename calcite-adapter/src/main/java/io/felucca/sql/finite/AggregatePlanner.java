package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.runtime.accumulator.Aggregation;
import io.felucca.sql.aggregate.Aggregations;
import io.felucca.sql.codegen.Expressions;
import io.felucca.sql.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans GROUP BY and DISTINCT. */
record AggregatePlanner(RelPlanner planner) {
    Draft plan(Aggregate aggregate, List<RexNode> filters, ImmutableBitSet wanted) {
        List<Integer> keys = aggregate.getGroupSet().asList();
        RelDataType inputRow = aggregate.getInput().getRowType();
        List<RexNode> below = new ArrayList<>();
        List<RexNode> above = new ArrayList<>();
        for (RexNode filter : filters) {
            boolean onKeys = !keys.isEmpty()
                    && Aggregate.isSimple(aggregate)
                    && RelOptUtil.InputFinder.bits(filter).length() <= keys.size()
                    && Expressions.isDeterministic(filter);
            if (onKeys) {
                below.add(Draft.substitute(filter, key -> RexInputRef.of(keys.get(key), inputRow)));
            } else {
                above.add(filter);
            }
        }
        List<Integer> results = new ArrayList<>(Rows.first(keys.size()));
        List<AggregateCall> calls = new ArrayList<>();
        Set<Integer> read = new LinkedHashSet<>(keys);
        for (int field : wanted.except(ImmutableBitSet.range(keys.size()))) {
            AggregateCall call = aggregate.getAggCallList().get(field - keys.size());
            results.add(field);
            calls.add(call);
            read.addAll(Aggregations.inputs(call));
            if (call.hasFilter()) {
                read.add(call.filterArg);
            }
        }
        Draft draft = planner.plan(aggregate.getInput(), below, ImmutableBitSet.of(read));
        List<Integer> columns = List.copyOf(read);
        Operator input = draft.build(draft.refs(columns));
        List<List<Integer>> sets = aggregate.getGroupSets().stream()
                .map(set -> set.asList().stream().map(columns::indexOf).toList())
                .toList();
        Operator operator = calls.isEmpty() && !keys.isEmpty() && Aggregate.isSimple(aggregate)
                ? new DistinctOperator(input)
                : new AggregateOperator(
                        input,
                        keys.size(),
                        sets,
                        calls.stream()
                                .map(call -> call(call, inputRow, columns, input))
                                .toList());
        return Draft.of(planner.level().builder(), operator, 0, results).filter(above);
    }

    private static AggregateOperator.Call call(
            AggregateCall call, RelDataType inputRow, List<Integer> columns, Operator input) {
        List<Integer> arguments =
                Aggregations.inputs(call).stream().map(columns::indexOf).toList();
        List<Integer> own = arguments.subList(0, call.getArgList().size());
        SqlAggFunction operator = call.getAggregation();
        Type result = Types.fromCalcite(call.getType());
        Aggregation function = operator.getKind() == SqlKind.GROUPING ? null : Aggregations.of(call, inputRow);
        String name = operator.getName() + "(" + (call.isDistinct() ? "DISTINCT " : "")
                + (own.isEmpty() ? "*" : own.stream().map(input.names()::get).collect(Collectors.joining(", "))) + ")";
        return new AggregateOperator.Call(
                new Field(name, result, true),
                function,
                arguments,
                call.hasFilter() ? columns.indexOf(call.filterArg) : -1);
    }
}
