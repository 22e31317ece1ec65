package io.felucca.acceptance.corpus;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A known way in which SQLite reads a query differently. It explains a different answer only if the query gives SQLite's
 * answer once it is spelt to mean what SQLite takes it for.
 */
record Dialect(String cause, UnaryOperator<String> asSqliteReadsIt) {
    static final List<Dialect> KNOWN = List.of(
            // In 37 / COALESCE(99, AVG(v)) the unused AVG makes the division a DOUBLE's. An unused MAX does not.
            new Dialect(
                    "SQLite gives COALESCE the type of the operand that it picks, and SQL the type of them all",
                    sql -> sql.contains("COALESCE") ? sql.replace("AVG", "MAX") : sql));
}
