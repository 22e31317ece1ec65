package io.felucca.planner.rel;

import org.apache.calcite.rel.RelNode;

/** A node that places each row among the others: in an answer that is kept current, or afresh in each periodic report. */
public interface Ranking extends StreamRel {
    /** Whether its input is whole reports, each of which it takes by itself. */
    boolean isPerReport();

    /** This node for each of some reports. */
    RelNode perReport(RelNode reports);
}
