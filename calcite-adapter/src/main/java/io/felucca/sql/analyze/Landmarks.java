package io.felucca.sql.analyze;

import io.felucca.sql.parse.Position;
import java.util.Locale;
import java.util.Map;

/**
 * Where the parts of a query stand in its text, for the errors that only planning finds. A part that the query does
 * not have stands at its start.
 *
 * @param join the second item of the first FROM that has two
 * @param calls the first call of each function or operator, by its upper-case name
 */
public record Landmarks(Position start, Position join, Position orderBy, Map<String, Position> calls) {
    /** The name under which the first subquery outside FROM is kept. */
    public static final String SUBQUERY = "(SELECT)";

    public Position call(String name) {
        return calls.getOrDefault(name.toUpperCase(Locale.ROOT), start);
    }
}
