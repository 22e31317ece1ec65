package io.felucca.sql.continuous;

import io.felucca.planner.function.Likeness;
import io.felucca.planner.rel.NearestJoin;
import io.felucca.planner.rel.TopK;
import io.felucca.planner.rule.Rexes;
import io.felucca.runtime.join.NearestPairs;
import io.felucca.runtime.join.SemiJoin;
import io.felucca.runtime.report.Limit;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.sql.codegen.PluginComparison;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;

/** The join below a top-k by likeness. */
final class NearestLowering implements Lowering<NearestJoin> {
    @Override
    public Class<NearestJoin> type() {
        return NearestJoin.class;
    }

    @Override
    public int compile(NearestJoin join, Compilation compilation) {
        JoinInputs inputs = new JoinInputs(join, compilation);
        SemiJoin.Match match = inputs.match(join.getCondition(), JoinTerms.Search.KEYS);
        Likeness likeness = join.likeness();
        TopK.Spec top = join.top();
        NearestPairs.Order order = new NearestPairs.Order(
                ((RexInputRef) likeness.left()).getIndex(),
                ((RexInputRef) likeness.right()).getIndex() - Rexes.width(join.getLeft()),
                PluginComparison.of(likeness),
                SortLowering.keys(top.order()).get(0).nullsFirst(),
                SortLowering.count(top.offset(), Limit.of(0)),
                SortLowering.count(top.fetch(), Limit.NONE));
        NearestPairs.Spec spec = new NearestPairs.Spec(
                JoinLowering.input(inputs, 0, match.left(), false),
                JoinLowering.input(inputs, 1, match.right(), false),
                match.rest(),
                order);
        return inputs.withoutComputed(inputs.add(spec, List.of(match)));
    }

    @Override
    public Line explain(NearestJoin join, List<String> in) {
        List<String> columns = JoinLowering.qualified(join, in);
        Likeness likeness = join.likeness();
        String values = String.join(", ", Explanation.texts(List.of(likeness.left(), likeness.right()), columns));
        String condition =
                join.getCondition().isAlwaysTrue() ? "" : " on " + ExpressionText.of(join.getCondition(), columns);
        return new Line("Join the nearest by " + likeness.function().name() + "(" + values + ")" + condition, columns);
    }
}
