package io.felucca.sql.continuous;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.runtime.aggregate.GroupAggregate;
import io.felucca.runtime.aggregate.Grouping;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/** GROUP BY and DISTINCT. */
final class AggregateLowering implements Lowering<Aggregate> {
    @Override
    public Class<Aggregate> type() {
        return Aggregate.class;
    }

    @Override
    public void check(Aggregate aggregate, Refusals refusals) {
        if (aggregate.getGroupType() != Aggregate.Group.SIMPLE) {
            throw Refusals.unsupported(refusals.landmarks().start(), "ROLLUP, CUBE or GROUPING SETS");
        }
        for (AggregateCall call : aggregate.getAggCallList()) {
            String name = call.getAggregation().getName();
            if (!AccumulatorWriter.supports(call, aggregate.getInput().getRowType())) {
                throw Refusals.unsupported(
                        refusals.landmarks().call(name), name + (call.isDistinct() ? "(DISTINCT ...)" : ""));
            }
        }
    }

    @Override
    public int compile(Aggregate aggregate, Compilation compilation) {
        return compile(aggregate, false, compilation);
    }

    /** With {@code updates}, a changed group is one {@code u}. */
    static int compile(Aggregate aggregate, boolean updates, Compilation compilation) {
        RelNode input = aggregate.getInput();
        Grouping grouping = new Grouping(
                Compilation.types(aggregate),
                List.copyOf(aggregate.getGroupSet().toList()),
                compilation.keep(AccumulatorWriter.write(
                        input.getRowType(), aggregate.getAggCallList(), StreamProperties.retraction(input))));
        return compilation.add(new GroupAggregate.Spec(grouping, updates), compilation.compile(input));
    }

    @Override
    public Line explain(Aggregate aggregate, List<String> in) {
        return line("Aggregate", aggregate.getGroupSet(), aggregate.getAggCallList(), in, "");
    }

    static Line line(String before, ImmutableBitSet keys, List<AggregateCall> calls, List<String> in, String after) {
        List<String> results = calls.stream()
                .map(call -> call.getAggregation().getName() + "("
                        + (call.getArgList().isEmpty() ? "*" : Explanation.names(call.getArgList(), in)) + ")"
                        + (call.hasFilter() ? " FILTER (WHERE " + in.get(call.filterArg) + ")" : ""))
                .toList();
        List<String> columns =
                new ArrayList<>(keys.asList().stream().map(in::get).toList());
        columns.addAll(results);
        return new Line(
                before
                        + (results.isEmpty() ? "" : " " + String.join(", ", results))
                        + (keys.isEmpty() ? "" : " by " + Explanation.names(keys.asList(), in))
                        + after,
                columns);
    }
}
