package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The table functions TUMBLE, HOP and SESSION: each row once for every window that holds it, with {@code window_start}
 * and {@code window_end} as two more columns.
 */
public final class WindowTable extends SingleRel implements StreamRel {
    private final int time;
    private final WindowSpec.Reporting windows;

    /** The windows, which are periodic or sessions, are cut by the input's column {@code time}. */
    public WindowTable(RelNode input, int time, WindowSpec.Reporting windows) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.time = time;
        this.windows = windows;
    }

    public int time() {
        return time;
    }

    public WindowSpec.Reporting windows() {
        return windows;
    }

    /** The columns by which sessions are partitioned. */
    public List<Integer> keys() {
        return windows instanceof WindowSpec.Session session ? session.keys() : List.of();
    }

    @Override
    protected RelDataType deriveRowType() {
        return ReportBounds.withBounds(getInput());
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new WindowTable(sole(inputs), time, windows);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("time", time).item("windows", windows);
    }

    @Override
    public Retraction retraction() {
        return StreamProperties.retraction(getInput());
    }
}
