package io.felucca.sql.parse;

import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** What follows a stream's name in FROM. */
public sealed interface WindowClause {
    /** A window that names no column. */
    record Sized(WindowSpec spec) implements WindowClause {}

    /** {@code WINDOW (predicate) KEY (keys)}. */
    record Predicate(SqlNode predicate, List<Name> keys) implements WindowClause {}

    /** {@code [HISTORY]}. */
    record History() implements WindowClause {}
}
