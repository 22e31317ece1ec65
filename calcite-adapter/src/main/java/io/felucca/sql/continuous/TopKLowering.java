package io.felucca.sql.continuous;

import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.TopK;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.rank.FirstRows;
import io.felucca.runtime.rank.Rank;
import io.felucca.runtime.rank.Selection;
import io.felucca.runtime.rank.TopRows;
import io.felucca.runtime.report.EachReport;
import io.felucca.runtime.report.Limit;
import io.felucca.runtime.state.Removal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlKind;

/** A top-k. If its rows arrive in its order, they need only be counted. */
final class TopKLowering implements Lowering<TopK> {
    @Override
    public Class<TopK> type() {
        return TopK.class;
    }

    @Override
    public int compile(TopK top, Compilation compilation) {
        TopK.Spec spec = top.spec();
        RelNode input = top.getInput();
        Limit fetch = SortLowering.count(spec.fetch(), Limit.NONE);
        Selection selection = new Selection(
                Compilation.types(input),
                spec.partition(),
                SortLowering.keys(spec.order()),
                Rank.valueOf(spec.rank().name()),
                SortLowering.count(spec.offset(), Limit.of(0)),
                spec.isLimit() ? fetch : fetch.asCompared(),
                spec.numbered());
        OperatorSpec rows = onlyCounts(top) && !compilation.timeToLive().reportsLeaving(top)
                ? new FirstRows.Spec(selection)
                : new TopRows.Spec(selection, removal(input));
        return compilation.add(
                top.isPerReport() ? new EachReport.Spec(selection.types(), Compilation.types(top), rows) : rows,
                compilation.compile(input));
    }

    private static boolean onlyCounts(TopK top) {
        return top.spec().rank() == SqlKind.ROW_NUMBER && top.spec().isSettled(top.getInput());
    }

    /** How a tree's rows leave, in the runtime's terms. */
    static Removal removal(RelNode rel) {
        return Removal.valueOf(StreamProperties.retraction(rel).name());
    }

    @Override
    public Line explain(TopK top, List<String> in) {
        TopK.Spec spec = top.spec();
        String order = spec.order().getKeys().isEmpty() ? "arrival" : SortLowering.text(spec.order(), in);
        String text = (onlyCounts(top) ? "First " : "Top ")
                + (spec.rank() == SqlKind.ROW_NUMBER ? "rows" : spec.rank() == SqlKind.RANK ? "ranks" : "dense ranks")
                + " by " + order
                + (spec.partition().isEmpty() ? "" : " for each " + Explanation.names(spec.partition(), in))
                + SortLowering.rangeText(spec.offset(), spec.fetch());
        List<String> columns = new ArrayList<>(in);
        if (spec.numbered()) {
            columns.add(spec.rank() + "()");
        }
        return new Line(text + (top.isPerReport() ? ", in each report" : ""), columns);
    }
}
