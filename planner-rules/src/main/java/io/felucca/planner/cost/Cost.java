package io.felucca.planner.cost;

import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.MultiwayJoin;
import io.felucca.planner.rel.PaneAggregate;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.session.Relation;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * One node's estimate as a formula. It holds nothing of the node's tree, so a plan that is kept can be costed again as
 * rates change.
 */
@FunctionalInterface
public interface Cost {
    /** The rows in a second of a stream, and the rows of a table, of which nothing is known; also the most groups. */
    double GUESS = 1000;

    /** The cost of a node that passes on what its inputs give. */
    Cost PASSING = (inputs, known) -> all(inputs);

    Estimate estimate(List<Estimate> inputs, Statistics statistics);

    static Cost of(RelNode rel) {
        if (rel instanceof StreamScan scan) {
            Relation stream = scan.stream();
            return (none, known) -> new Estimate(known.rate(stream).orElse(GUESS), Double.POSITIVE_INFINITY, 0);
        } else if (rel instanceof TableScan scan && scan.getTable().unwrap(Relation.class) != null) {
            Relation table = scan.getTable().unwrapOrThrow(Relation.class);
            return (none, known) -> new Estimate(0, known.size(table).orElse(GUESS), 0);
        } else if (rel instanceof Filter filter) {
            double selectivity = selectivity(filter.getCondition());
            return (inputs, known) -> inputs.get(0).filtered(selectivity);
        } else if (rel instanceof StreamWindow window) {
            return ofWindow(window.spec());
        } else if (rel instanceof Aggregate aggregate) {
            double most = aggregate.getGroupCount() == 0 ? 1 : GUESS;
            return (inputs, known) ->
                    holding(inputs.get(0), Math.min(most, inputs.get(0).rows()));
        } else if (rel instanceof PaneAggregate panes) {
            double most = panes.work().keys().isEmpty() ? 1 : GUESS;
            return panes.work().window() instanceof WindowSpec.Periodic periodic
                    ? ofPanes(periodic, most)
                    : (inputs, known) -> holding(inputs.get(0), most);
        } else if (rel instanceof Join join) {
            return ofJoin(join);
        } else if (rel instanceof MultiwayJoin join && join.isLookup()) {
            return (inputs, known) ->
                    inputs.get(0).keeping(all(inputs.subList(1, inputs.size())).rows());
        } else if (rel instanceof MultiwayJoin) {
            return (inputs, known) -> inputs.stream()
                    .reduce((a, b) -> joined(a, b, true))
                    .orElseThrow()
                    .keeping(all(inputs).rows());
        }
        return PASSING;
    }

    private static double selectivity(RexNode condition) {
        return RelOptUtil.conjunctions(condition).stream()
                .mapToDouble(term -> term.isA(SqlKind.EQUALS) || term.isA(SqlKind.IS_NULL) ? 0.1 : 0.5)
                .reduce(1, (a, b) -> a * b);
    }

    private static Cost ofWindow(WindowSpec spec) {
        if (spec instanceof WindowSpec.Unbounded || spec instanceof WindowSpec.Landmark) {
            return PASSING;
        } else if (spec instanceof WindowSpec.Range range) {
            return lasting(range.millis());
        } else if (spec instanceof WindowSpec.Now) {
            return lasting(1);
        } else if (spec instanceof WindowSpec.Periodic periodic) {
            return lasting(periodic.range());
        }
        double rows = spec instanceof WindowSpec.Rows last
                ? last.count()
                : spec instanceof WindowSpec.PartitionedRows each ? each.count() * GUESS : GUESS;
        return (inputs, known) -> holding(inputs.get(0), rows);
    }

    private static Cost lasting(long millis) {
        return (inputs, known) -> holding(inputs.get(0), inputs.get(0).rate() * millis / 1000);
    }

    private static Estimate holding(Estimate input, double rows) {
        return new Estimate(input.rate(), rows, rows);
    }

    private static Cost ofPanes(WindowSpec.Periodic window, double mostGroups) {
        return (inputs, known) -> {
            double perMilli = inputs.get(0).rate() / 1000;
            double groups = Math.min(mostGroups, perMilli * window.range());
            double kept = Math.min(mostGroups, perMilli * window.pane()) * window.range() / window.pane();
            return new Estimate(groups * 1000 / window.slide(), groups, kept);
        };
    }

    private static Cost ofJoin(Join join) {
        boolean keyed = !join.analyzeCondition().leftKeys.isEmpty();
        if (join instanceof LookupJoin) {
            return (inputs, known) -> {
                double table = inputs.get(1).rows();
                return inputs.get(0)
                        .filtered(keyed ? 1 : Math.max(1, table / 2))
                        .keeping(table);
            };
        }
        return (inputs, known) ->
                joined(inputs.get(0), inputs.get(1), keyed).keeping(all(inputs).rows());
    }

    /** With keys, a row of the larger side is taken to have one match. Each side's rate meets the other's rows. */
    private static Estimate joined(Estimate left, Estimate right, boolean keyed) {
        double leftRows = Double.isFinite(left.rows()) ? left.rows() : GUESS;
        double rightRows = Double.isFinite(right.rows()) ? right.rows() : GUESS;
        double selectivity = keyed ? 1 / Math.max(1, Math.min(leftRows, rightRows)) : 0.5;
        return new Estimate(left.rate() * rightRows + right.rate() * leftRows, leftRows * rightRows, 0)
                .filtered(selectivity);
    }

    /** All the inputs' rows, with none kept. */
    private static Estimate all(List<Estimate> inputs) {
        return new Estimate(
                inputs.stream().mapToDouble(Estimate::rate).sum(),
                inputs.isEmpty()
                        ? 1
                        : inputs.stream().mapToDouble(Estimate::rows).sum(),
                0);
    }
}
