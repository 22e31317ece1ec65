package io.felucca.sql.parse;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.sql.grammar.GrammarConstants;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query's text with a {@code ?} for each literal that is one whole side of a comparison in WHERE or HAVING. Queries
 * that differ only in those have one shape. A text with a {@code ?} of its own is its own shape.
 *
 * <pre>
 * SELECT a + 1 FROM s WHERE k = 7 AND t IN ('x', 'y') AND v > 2 * w
 * SELECT a + 1 FROM s WHERE k = ? AND t IN (?, ?) AND v > 2 * w         with 7, 'x' and 'y'
 * </pre>
 *
 * @param literals each a {@code BigDecimal}, a {@code String}, an {@code Instant} or a {@code LocalDate}
 */
public record Shape(String text, List<Object> literals) {
    private static final int LONGEST_NUMBER = 18;
    private static final Set<String> COMPARISONS = Keywords.words("= <> != < <= > >=");
    private static final Set<String> BEFORE_CONDITION = Keywords.words("WHERE HAVING AND OR NOT (");
    private static final Set<String> OTHER_CLAUSES =
            Keywords.words("SELECT GROUP ORDER LIMIT OFFSET FETCH QUALIFY WINDOW UNION INTERSECT EXCEPT OPTIONS");
    private static final Set<String> AFTER_CONDITION = Keywords.words("AND OR ) ; HAVING");

    private enum Place {
        ELSEWHERE,
        CONDITION,
        IN_LIST
    }

    /** A literal, and how many lexemes spell it. */
    private record Literal(Object value, int length) {}

    /** The shape of a statement whose syntax is valid. */
    public static Shape of(String sql) {
        List<Lexeme> lexemes = Lexer.split(sql);
        if (lexemes.stream().anyMatch(lexeme -> lexeme.is("?"))) {
            return new Shape(sql, List.of());
        }
        StringBuilder text = new StringBuilder();
        List<Object> literals = new ArrayList<>();
        ArrayDeque<Place> outer = new ArrayDeque<>();
        Place place = Place.ELSEWHERE;
        int copied = 0;
        for (int at = 0; at < lexemes.size() - 1; ) {
            Lexeme next = lexemes.get(at);
            String before = at == 0 ? "" : Keywords.upper(lexemes.get(at - 1));
            Literal literal = place == Place.ELSEWHERE ? null : literal(lexemes, at);
            if (literal != null && isWholeSide(before, lexemes.get(at + literal.length()), place)) {
                text.append(sql, copied, next.start()).append('?');
                literals.add(literal.value());
                at += literal.length();
                copied = lexemes.get(at - 1).end();
                continue;
            }
            if (next.is("(")) {
                outer.push(place);
                place = place == Place.ELSEWHERE ? place : before.equals("IN") ? Place.IN_LIST : Place.CONDITION;
            } else if (next.is(")") && !outer.isEmpty()) {
                place = outer.pop();
            } else if ((next.is("WHERE") && !before.equals("(")) || next.is("HAVING")) {
                place = Place.CONDITION;
            } else if (OTHER_CLAUSES.contains(Keywords.upper(next))) {
                place = Place.ELSEWHERE;
            }
            at++;
        }
        return new Shape(text.append(sql, copied, sql.length()).toString(), List.copyOf(literals));
    }

    private static boolean isWholeSide(String before, Lexeme next, Place place) {
        String after = Keywords.upper(next);
        if (place == Place.IN_LIST) {
            return (before.equals("(") || before.equals(",")) && (after.equals(")") || after.equals(","));
        }
        boolean opens = COMPARISONS.contains(before) || before.equals("BETWEEN") || before.equals("AND");
        boolean closes = after.isEmpty() || AFTER_CONDITION.contains(after) || OTHER_CLAUSES.contains(after);
        return (opens && closes) || (BEFORE_CONDITION.contains(before) && COMPARISONS.contains(after));
    }

    private static @Nullable Literal literal(List<Lexeme> lexemes, int at) {
        Lexeme first = lexemes.get(at);
        Lexeme second = lexemes.get(at + 1);
        if (first.isString()) {
            return new Literal(first.unquoted(), 1);
        } else if (isExactNumber(first)) {
            return new Literal(new BigDecimal(first.text()), 1);
        } else if (first.is("-") && isExactNumber(second)) {
            return new Literal(new BigDecimal(second.text()).negate(), 2);
        } else if ((first.is("TIMESTAMP") || first.is("DATE")) && second.isString()) {
            return time(second.unquoted(), first.is("DATE") ? Type.DATE : Type.TIMESTAMP);
        }
        return null;
    }

    private static boolean isExactNumber(Lexeme lexeme) {
        return lexeme.isNumber()
                && lexeme.kind() != GrammarConstants.APPROX_NUMERIC_LITERAL
                && lexeme.text().length() <= LONGEST_NUMBER;
    }

    private static @Nullable Literal time(String text, Type type) {
        try {
            return new Literal(Conversions.assign(text, type), 2);
        } catch (FeluccaException e) {
            // It stays in the text, and validation says what is wrong with it.
            return null;
        }
    }
}
