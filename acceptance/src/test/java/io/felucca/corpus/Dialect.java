package io.felucca.corpus;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A known way in which SQLite reads a query differently. It explains a different answer only if the query gives SQLite's
 * answer once it is spelt to mean what SQLite takes it for.
 */
record Dialect(String cause, UnaryOperator<String> asSqliteReadsIt) {
    static final List<Dialect> KNOWN =
            List.of(new Dialect("SQLite's REAL has 8 bytes", sql -> sql.replace("AS REAL", "AS DOUBLE")));
}
