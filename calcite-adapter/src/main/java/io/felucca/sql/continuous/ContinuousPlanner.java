package io.felucca.sql.continuous;

import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.Form;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.Net;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rule.Rewrites;
import io.felucca.runtime.report.Limit;
import io.felucca.sql.analyze.AnalyzedQuery;
import io.felucca.sql.codegen.Expressions;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/** Plans a continuous query: decides how its answer is reported, runs the rules, and compiles the outcome. */
public final class ContinuousPlanner {
    private final AnalyzedQuery query;
    private final Refusals refusals;

    private final ResultOrder order;

    private ContinuousPlanner(AnalyzedQuery query) {
        this.query = query;
        this.refusals = new Refusals(query.landmarks());
        this.order = new ResultOrder(query);
    }

    /**
     * Plans a query, or refuses it.
     *
     * @param retract whether an update is to be reported as {@code -} and then {@code +}
     */
    public static ContinuousPlan plan(AnalyzedQuery query, boolean retract) {
        return new ContinuousPlanner(query).plan(retract);
    }

    private ContinuousPlan plan(boolean retract) {
        RelNode rows = order.rows();
        refusals.checkAsWritten(rows);
        Form form = query.form();
        boolean periodic = !StreamProperties.periodicWindows(rows).isEmpty();
        boolean reports = periodic && (form == Form.PLAIN || form == Form.RSTREAM || entersWhole(rows));
        RelNode answer = order.answer(rows, reports);

        Optional<List<Integer>> keys = StreamProperties.keys(answer);
        RelNode changes =
                Rewrites.ofAnswer(reports ? Rewrites.ofPeriodicAnswer(answer) : answer, Expressions::isDeterministic);
        refusals.checkJoins(changes);
        RelNode result = Rewrites.ofResult(
                reports ? new Report(changes, Report.Kind.AT_BOUNDARIES) : report(changes, keys, retract));
        refusals.checkBounds(result);
        result = order.finish(result, reports);

        Compilation compilation = new Compilation();
        compilation.compile(result);
        Limit limit = order.limit();
        boolean keyed = keys.isPresent() && !reports && (form == Form.PLAIN || form == Form.STREAM);
        return new ContinuousPlan(
                compilation.plan(limit),
                compilation.streams(),
                compilation.tables(),
                compilation.probeable(),
                query.fields(),
                keyed,
                keyed ? keys.orElseThrow() : List.of(),
                Explanation.of(result, limit),
                compilation.code());
    }

    /** Rows that show their report's bound are in no other report, so ISTREAM gives them all. */
    private boolean entersWhole(RelNode answer) {
        return query.form() == Form.ISTREAM
                && answer instanceof Project project
                && project.getProjects().stream().anyMatch(ClockFunctions::isBound);
    }

    private RelNode report(RelNode changes, Optional<List<Integer>> keys, boolean retract) {
        boolean insertOnly = StreamProperties.isInsertOnly(changes);
        // In an unkeyed select, project or join, a row counts even if an equal one takes its place.
        boolean byRows = keys.isEmpty()
                && StreamProperties.find(changes, RelNode.class).stream().noneMatch(StreamProperties::comparesRows);
        return switch (query.form()) {
            case PLAIN, STREAM -> insertOnly ? changes : new Net(changes, retract ? null : keys.orElse(null));
            case ISTREAM -> new Report(byRows ? changes : new Net(changes, null), Report.Kind.ENTERING);
            case DSTREAM -> new Report(byRows ? changes : new Net(changes, null), Report.Kind.LEAVING);
            case RSTREAM ->
                StreamProperties.belowCalculations(changes) instanceof LookupJoin
                        ? changes
                        : new Report(changes, Report.Kind.AT_ROW_TIMES);
        };
    }
}
