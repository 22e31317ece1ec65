package io.felucca.sql.continuous;

import io.felucca.api.SqlState;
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
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.jspecify.annotations.Nullable;

/** Plans a continuous query: decides how its answer is reported, runs the rules, and compiles the outcome. */
public final class ContinuousPlanner {
    private final AnalyzedQuery query;
    private final Refusals refusals;

    /** The query without its ORDER BY and LIMIT. */
    private final RelNode answer;

    private final @Nullable Sort sort;

    /** What drops the columns that only ORDER BY needs. */
    private final @Nullable Project afterSort;

    private ContinuousPlanner(AnalyzedQuery query) {
        this.query = query;
        this.refusals = new Refusals(query.landmarks());
        RelNode top = query.rel();
        afterSort = top instanceof Project project && project.getInput() instanceof Sort ? project : null;
        RelNode below = afterSort == null ? top : afterSort.getInput();
        sort = below instanceof Sort sorted ? sorted : null;
        answer = sort == null ? top : isOrdered() ? sort.getInput() : withAfterSort(sort.getInput());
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
        refusals.checkAsWritten(answer);
        Form form = query.form();
        boolean periodic = !StreamProperties.periodicWindows(answer).isEmpty();
        boolean reports = periodic && (form == Form.PLAIN || form == Form.RSTREAM || entersWhole());
        checkOrder(reports);

        Optional<List<Integer>> keys = StreamProperties.keys(answer);
        RelNode changes =
                Rewrites.ofAnswer(reports ? Rewrites.ofPeriodicAnswer(answer) : answer, Expressions::isDeterministic);
        refusals.checkJoins(changes);
        RelNode result = Rewrites.ofResult(
                reports ? new Report(changes, Report.Kind.AT_BOUNDARIES) : report(changes, keys, retract));
        refusals.checkBounds(result);
        if (sort != null && isOrdered()) {
            result = withAfterSort(sort.copy(sort.getTraitSet(), List.of(result)));
        }

        Compilation compilation = new Compilation();
        compilation.compile(result);
        Limit limit = sort == null || isOrdered() ? Limit.NONE : SortLowering.limit(sort);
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
    private boolean entersWhole() {
        return query.form() == Form.ISTREAM
                && answer instanceof Project project
                && project.getProjects().stream().anyMatch(ClockFunctions::isBound);
    }

    private RelNode report(RelNode changes, Optional<List<Integer>> keys, boolean retract) {
        boolean insertOnly = StreamProperties.isInsertOnly(changes);
        // In an unkeyed select, project or join, a row counts even if an equal one takes its place.
        boolean byRows = keys.isEmpty()
                && StreamProperties.find(changes, Aggregate.class).isEmpty();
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

    private boolean isOrdered() {
        return sort != null && !sort.getCollation().getFieldCollations().isEmpty();
    }

    private RelNode withAfterSort(RelNode input) {
        return afterSort == null ? input : afterSort.copy(afterSort.getTraitSet(), List.of(input));
    }

    private void checkOrder(boolean reports) {
        if (sort != null && sort.offset != null) {
            throw query.landmarks()
                    .start()
                    .error(SqlState.UNSUPPORTED, "OFFSET is not supported in a continuous query");
        }
        if (sort == null || !isOrdered() || reports) {
            return;
        }
        if (sort.fetch != null) {
            throw query.landmarks()
                    .orderBy()
                    .error(
                            SqlState.UNSUPPORTED,
                            "ORDER BY with LIMIT is supported only for periodic reports, as from"
                                    + " [RANGE 1 MINUTE SLIDE 1 MINUTE]");
        }
        throw query.landmarks()
                .orderBy()
                .error(
                        SqlState.BAD_SQL,
                        "ORDER BY cannot sort a result that never ends. Sort each report of a periodic window, as in"
                                + " [RANGE 1 MINUTE SLIDE 1 MINUTE], or sort the past with [HISTORY].");
    }
}
