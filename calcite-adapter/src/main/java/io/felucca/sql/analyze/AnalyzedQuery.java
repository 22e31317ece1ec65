package io.felucca.sql.analyze;

import io.felucca.api.Field;
import io.felucca.planner.rel.Form;
import io.felucca.session.Prepared;
import io.felucca.session.Relation;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * A valid query, as written: no rule has run on it. Its tree belongs to one thread at a time.
 *
 * @param rel has exactly the columns of {@code fields}; a top-level ORDER BY is kept
 * @param relations everything that the query reads
 * @param continuous whether it reads a live stream
 */
public record AnalyzedQuery(
        RelNode rel,
        Form form,
        List<Field> fields,
        List<Prepared.Parameter> parameters,
        List<Relation> relations,
        boolean continuous,
        Landmarks landmarks) {}
