package io.felucca.planner.rel;

import io.felucca.planner.rel.StreamProperties.Retraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** Turns a changing answer into insert-only rows. */
public final class Report extends SingleRel implements StreamRel {
    /** What is reported. */
    public enum Kind {
        /** The rows that enter. */
        ENTERING,
        /** The rows that leave. */
        LEAVING,
        /** The whole answer at each boundary of its windows, which are all periodic. */
        AT_BOUNDARIES,
        /** The whole answer for each time at which rows arrived. */
        AT_ROW_TIMES
    }

    private final Kind kind;

    public Report(RelNode answer, Kind kind) {
        super(answer.getCluster(), answer.getTraitSet(), answer);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Report(sole(inputs), kind);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("kind", kind);
    }

    @Override
    public Retraction retraction() {
        return Retraction.NEVER;
    }
}
