package io.felucca.sql.analyze;

import io.felucca.api.Field;
import io.felucca.planner.rel.Form;
import io.felucca.session.Prepared;
import io.felucca.session.Relation;
import io.felucca.sql.types.Types;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;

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

    /** This query without an ORDER BY that only sorts. */
    public AnalyzedQuery unsorted() {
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
