package io.felucca.sql.continuous;

import io.felucca.planner.rel.Net;
import io.felucca.runtime.report.NetChanges;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;

/** Net changes. An aggregate's are net already, so it reports them itself if all its columns are shown as they are. */
final class NetLowering implements Lowering<Net> {
    @Override
    public Class<Net> type() {
        return Net.class;
    }

    @Override
    public int compile(Net net, Compilation compilation) {
        RelNode input = net.getInput();
        boolean updates = net.keys() != null;
        if (input instanceof Aggregate aggregate && reportsItself(aggregate, net)) {
            return AggregateLowering.compile(aggregate, updates, compilation);
        }
        if (input instanceof Project project
                && project.getInput() instanceof Aggregate aggregate
                && reportsItself(aggregate, net)) {
            Calculations shown = Calculations.of(project);
            if (shown.onlyPicks()
                    && shown.picks().stream().distinct().count()
                            == aggregate.getRowType().getFieldCount()) {
                return compilation.add(
                        shown.spec(compilation), AggregateLowering.compile(aggregate, updates, compilation));
            }
        }
        return compilation.add(new NetChanges.Spec(Compilation.types(net), net.keys()), compilation.compile(input));
    }

    /** Whether the aggregate is one operator, whose groups are the result's keys if it has any. */
    private static boolean reportsItself(Aggregate aggregate, Net net) {
        return Aggregate.isSimple(aggregate)
                && (net.keys() == null || net.keys().size() == aggregate.getGroupCount());
    }

    @Override
    public Line explain(Net net, List<String> in) {
        List<Integer> keys = net.keys();
        return new Line(
                keys == null ? "Changes" : "Changes, as updates by key (" + Explanation.names(keys, in) + ")", in);
    }
}
