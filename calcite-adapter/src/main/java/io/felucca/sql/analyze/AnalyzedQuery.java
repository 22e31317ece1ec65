package io.felucca.sql.analyze;

import io.felucca.api.Field;
import io.felucca.planner.function.ClockFunctions;
import io.felucca.planner.rel.Form;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.session.Prepared;
import io.felucca.session.Relation;
import io.felucca.sql.types.Types;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexUtil;

/**
 * A valid query, as written: no rule has run on it. Its tree belongs to one thread at a time.
 *
 * @param rel has exactly the columns of {@code fields}; a top-level ORDER BY is kept
 * @param relations everything that the query reads
 * @param continuous whether it reads a live stream, or says STREAM
 */
public record AnalyzedQuery(
        RelNode rel,
        Form form,
        List<Field> fields,
        List<Prepared.Parameter> parameters,
        List<Relation> relations,
        boolean continuous,
        Landmarks landmarks) {
    /** This query as if it said {@code SELECT STREAM}. */
    public AnalyzedQuery asChanges() {
        return new AnalyzedQuery(rel, Form.STREAM, fields, parameters, relations, true, landmarks);
    }

    /**
     * The query whose changes keep a materialized view of this one, which has no order. A periodic query's answer is its last
     * report; but reports that show their bounds can be told apart, and are all kept.
     */
    public AnalyzedQuery asAnswer() {
        boolean showsBounds = StreamProperties.find(rel, Project.class).stream()
                .flatMap(project -> project.getProjects().stream())
                .anyMatch(column -> RexUtil.findOperatorCall(ClockFunctions.WINDOW_START, column) != null
                        || RexUtil.findOperatorCall(ClockFunctions.WINDOW_END, column) != null);
        return form == Form.PLAIN && !showsBounds ? unsorted().asChanges() : this;
    }

    /** This query without an ORDER BY that only sorts. */
    private AnalyzedQuery unsorted() {
        RelNode below = rel instanceof Project ? rel.getInput(0) : rel;
        if (!(below instanceof Sort sort) || sort.fetch != null || sort.offset != null) {
            return this;
        }
        RelNode rows = rel instanceof Project ? rel.copy(rel.getTraitSet(), sort.getInputs()) : sort.getInput();
        return new AnalyzedQuery(rows, form, fields, parameters, relations, continuous, landmarks);
    }

    /** A subquery of this one that is read as a stream, as a query of its own. */
    public AnalyzedQuery part(RelNode subquery, Form itsForm) {
        return new AnalyzedQuery(
                subquery, itsForm, Types.fields(subquery.getRowType()), parameters, relations, true, landmarks);
    }
}
