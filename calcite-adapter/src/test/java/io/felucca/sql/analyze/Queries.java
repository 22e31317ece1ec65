package io.felucca.sql.analyze;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.felucca.api.FeluccaException;
import io.felucca.sql.catalog.SampleCatalog;
import io.felucca.sql.parse.Limits;
import io.felucca.sql.parse.Parser;
import io.felucca.sql.parse.Statement;
import org.apache.calcite.plan.RelOptUtil;

/** Analyzes SQL text against the sample catalog. */
final class Queries {
    static final Analyzer ANALYZER = new Analyzer(new SampleCatalog());

    private Queries() {}

    static Statement parse(String sql) {
        return Parser.parse(sql, Limits.DEFAULT, new SampleCatalog());
    }

    static AnalyzedQuery analyze(String sql) {
        return ANALYZER.analyze(((Statement.Query) parse(sql)).query());
    }

    /** The tree on one line. */
    static String plan(String sql) {
        return RelOptUtil.toString(analyze(sql).rel())
                .replace("Logical", "")
                .replaceAll("\\s+", " ")
                .strip();
    }

    static FeluccaException failure(String sql) {
        return assertThrows(FeluccaException.class, () -> analyze(sql));
    }
}
