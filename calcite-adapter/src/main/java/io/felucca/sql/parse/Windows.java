package io.felucca.sql.parse;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.WindowSpec;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Reads window clauses. */
final class Windows {
    private final Tokens tokens;

    Windows(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether a window comes next. {@code WINDOW w AS (...)}, which names a window for OVER, is not one. */
    boolean comesNext() {
        return tokens.sees("[")
                || tokens.sees("WINDOW", "(")
                || tokens.sees("WINDOW", "LENGTH", "(")
                || tokens.sees("TRIGGER", "WINDOW");
    }

    WindowClause read() {
        tokens.refuse("TRIGGER WINDOW", "TRIGGER");
        if (tokens.accept("[")) {
            WindowClause clause =
                    tokens.accept("HISTORY") ? new WindowClause.History() : new WindowClause.Sized(bracketed());
            tokens.expect("]");
            return clause;
        }
        tokens.expect("WINDOW");
        if (tokens.accept("LENGTH", "(")) {
            WindowSpec rows = new WindowSpec.Rows(count());
            tokens.expect(")");
            return new WindowClause.Sized(rows);
        }
        return predicate();
    }

    private WindowSpec bracketed() {
        tokens.refuse("a window with PARTITION BY", "PARTITION");
        for (String word : List.of("SESSION", "UNTIL", "SINCE", "BETWEEN")) {
            tokens.refuse("a " + word + " window", word);
        }
        if (tokens.accept("NOW")) {
            return new WindowSpec.Now();
        } else if (tokens.accept("ROWS", "UNBOUNDED") || tokens.accept("RANGE", "UNBOUNDED")) {
            tokens.refuse("SLIDE on an unbounded window", "SLIDE");
            return new WindowSpec.Unbounded();
        } else if (tokens.accept("ROWS")) {
            long count = count();
            tokens.refuse("a row window with SLIDE", "SLIDE");
            return new WindowSpec.Rows(count);
        } else if (tokens.accept("RANGE")) {
            long range = duration();
            if (!tokens.accept("SLIDE")) {
                return new WindowSpec.Range(range);
            }
            long slide = duration();
            tokens.refuse("a window with ZONE", "ZONE");
            return new WindowSpec.Periodic(range, slide);
        }
        throw tokens.expected("RANGE, ROWS, NOW or HISTORY");
    }

    private WindowClause predicate() {
        tokens.expect("(");
        SqlNode predicate = QueryGrammar.read(tokens, QueryGrammar.Rule.EXPRESSION);
        tokens.expect(")");
        List<Name> keys = tokens.accept("KEY") ? tokens.list(() -> tokens.name("a column's name")) : List.of();
        tokens.refuse("a predicate window with FOR", "FOR");
        return new WindowClause.Predicate(predicate, keys);
    }

    private long count() {
        Position position = size();
        return positive(tokens.integer("a number of rows"), position);
    }

    private long duration() {
        Position position = size();
        return positive(Durations.read(tokens), position);
    }

    private Position size() {
        tokens.refuse("a parameter as a window's size", "?");
        return tokens.position();
    }

    private static long positive(long size, Position position) {
        if (size <= 0) {
            throw position.error(SqlState.BAD_SQL, "a window's size must be greater than 0");
        }
        return size;
    }
}
