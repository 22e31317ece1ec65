package io.felucca.sql.continuous;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.Form;
import io.felucca.planner.rel.OutermostSort;
import io.felucca.planner.rel.ReportOrder;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.TopK;
import io.felucca.runtime.report.Limit;
import io.felucca.sql.analyze.AnalyzedQuery;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** What a query's outermost ORDER BY, OFFSET and LIMIT mean: an order for each report, a top-k, or the result's end. */
final class ResultOrder {
    private final AnalyzedQuery query;
    private final @Nullable Sort sort;

    /** What drops the columns that only ORDER BY needs. */
    private final @Nullable Project afterSort;

    ResultOrder(AnalyzedQuery query) {
        this.query = query;
        RelNode top = query.rel();
        afterSort = top instanceof Project project && project.getInput() instanceof OutermostSort ? project : null;
        sort = (afterSort == null ? top : afterSort.getInput()) instanceof OutermostSort sorted ? sorted : null;
    }

    /** The query without these clauses. */
    RelNode rows() {
        return sort == null ? query.rel() : isOrdered() ? sort.getInput() : withAfterSort(sort.getInput());
    }

    /** The answer that is kept current: the rows, or their top-k unless they come in periodic reports. */
    RelNode answer(RelNode rows, boolean reports) {
        if (sort == null || !isOrdered() || reports) {
            return rows;
        } else if (sort.fetch == null && sort.offset == null) {
            throw query.landmarks()
                    .orderBy()
                    .error(
                            SqlState.BAD_SQL,
                            "ORDER BY cannot sort a result that never ends. Add a LIMIT to keep the first rows current,"
                                    + " sort each report of a periodic window, as in [RANGE 1 MINUTE SLIDE 1 MINUTE],"
                                    + " or sort the past with [HISTORY].");
        }
        RelNode top = LogicalSort.create(rows, sort.getCollation(), sort.offset, sort.fetch);
        return query.form() == Form.RSTREAM ? top : withAfterSort(top);
    }

    /** Adds to the reported result what is left to do. */
    RelNode finish(RelNode result, boolean reports) {
        if (sort == null) {
            return result;
        } else if (!isOrdered()) {
            return sort.offset == null ? result : skip(result, sort.offset);
        } else if (reports) {
            return withAfterSort(new ReportOrder(result, sort.getCollation(), sort.offset, sort.fetch));
        }
        return query.form() == Form.RSTREAM
                ? withAfterSort(new ReportOrder(result, sort.getCollation(), null, null))
                : result;
    }

    private RelNode skip(RelNode result, RexNode offset) {
        if (!StreamProperties.isInsertOnly(result)) {
            throw query.landmarks()
                    .start()
                    .error(
                            SqlState.BAD_SQL,
                            "OFFSET cannot skip rows of a result that takes rows back. Add an ORDER BY, or use ISTREAM.");
        }
        return new TopK(
                result, new TopK.Spec(List.of(), RelCollations.EMPTY, SqlKind.ROW_NUMBER, offset, null, false, true));
    }

    /** After how many rows the result ends. */
    Limit limit() {
        return sort == null || isOrdered() ? Limit.NONE : SortLowering.count(sort.fetch, Limit.NONE);
    }

    private boolean isOrdered() {
        return sort != null && !sort.getCollation().getFieldCollations().isEmpty();
    }

    private RelNode withAfterSort(RelNode input) {
        return afterSort == null ? input : afterSort.copy(afterSort.getTraitSet(), List.of(input));
    }
}
