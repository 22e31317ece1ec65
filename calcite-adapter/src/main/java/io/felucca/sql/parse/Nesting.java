package io.felucca.sql.parse;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.sql.grammar.GrammarConstants;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Refuses, before any recursive code sees it, a statement whose tree would be too deep. A parenthesis or CASE is a
 * level, and so is each operator of a chain such as {@code a + b + c}, each join and each set operation. Chains of AND
 * and OR are balanced before they are walked, so they may be longer.
 */
public final class Nesting {
    private static final int CONDITIONS_PER_LEVEL = 10;

    /** What has been seen since a parenthesis or CASE opened. */
    private static final class Level {
        final boolean isCase;
        int operators;
        int conditions;
        int relations;
        int deepestInside;
        int deepest;
        boolean inFrom;

        Level(boolean isCase) {
            this.isCase = isCase;
        }

        int depth() {
            deepest = Math.max(deepest, operators + deepestInside);
            return deepest + relations;
        }

        void endOperand() {
            depth();
            operators = 0;
            deepestInside = 0;
        }
    }

    private final Deque<Level> outer = new ArrayDeque<>();
    private Level level = new Level(false);

    private Nesting() {}

    static void check(List<Lexeme> lexemes, int maxDepth) {
        Nesting nesting = new Nesting();
        long maxConditions = (long) maxDepth * CONDITIONS_PER_LEVEL;
        for (Lexeme lexeme : lexemes) {
            nesting.see(lexeme);
            if (nesting.outer.size() + nesting.level.depth() > maxDepth) {
                throw tooDeep(lexeme.position(), maxDepth);
            }
            if (nesting.level.conditions > maxConditions) {
                throw lexeme.position()
                        .error(
                                SqlState.OVER_LIMIT,
                                "too many conditions are joined by AND and OR. Use IN (...), or join to a table.");
            }
        }
    }

    /** The failure of a statement that is within the limit, but too deep for the stack of the thread that runs it. */
    public static FeluccaException overflow() {
        return new FeluccaException(SqlState.OVER_LIMIT, "the statement is nested too deeply");
    }

    private static FeluccaException tooDeep(Position position, int maxDepth) {
        return position.error(
                SqlState.OVER_LIMIT,
                "the statement is more than " + maxDepth + " levels deep, which is the limit (max_sql_depth)");
    }

    private void see(Lexeme lexeme) {
        switch (lexeme.kind()) {
            case GrammarConstants.LPAREN, GrammarConstants.LBRACKET, GrammarConstants.CASE -> {
                outer.push(level);
                level = new Level(lexeme.kind() == GrammarConstants.CASE);
            }
            case GrammarConstants.RPAREN, GrammarConstants.RBRACKET -> close();
            case GrammarConstants.END -> {
                if (level.isCase) {
                    close();
                }
            }
            case GrammarConstants.PLUS,
                    GrammarConstants.MINUS,
                    GrammarConstants.STAR,
                    GrammarConstants.SLASH,
                    GrammarConstants.PERCENT_REMAINDER,
                    GrammarConstants.CONCAT,
                    GrammarConstants.AMPERSAND,
                    GrammarConstants.EQ,
                    GrammarConstants.NE,
                    GrammarConstants.NE2,
                    GrammarConstants.LT,
                    GrammarConstants.LE,
                    GrammarConstants.GT,
                    GrammarConstants.GE,
                    GrammarConstants.NOT,
                    GrammarConstants.IS,
                    GrammarConstants.IN,
                    GrammarConstants.DOT -> level.operators++;
            // The grammar recurses for each of these in a chain, or passes over the whole chain again.
            case GrammarConstants.LIKE, GrammarConstants.ILIKE, GrammarConstants.BETWEEN ->
                level.conditions += CONDITIONS_PER_LEVEL / 2;
            case GrammarConstants.AND, GrammarConstants.OR -> {
                level.endOperand();
                level.conditions++;
            }
            case GrammarConstants.JOIN, GrammarConstants.UNION, GrammarConstants.EXCEPT, GrammarConstants.INTERSECT -> {
                level.endOperand();
                level.relations++;
            }
            case GrammarConstants.COMMA -> {
                level.endOperand();
                level.conditions = 0;
                level.relations += level.inFrom ? 1 : 0;
            }
            case GrammarConstants.FROM,
                    GrammarConstants.WHERE,
                    GrammarConstants.BY,
                    GrammarConstants.SELECT,
                    GrammarConstants.WHEN,
                    GrammarConstants.THEN -> {
                level.endOperand();
                level.conditions = 0;
                level.inFrom = lexeme.kind() == GrammarConstants.FROM;
            }
            default -> {}
        }
    }

    private void close() {
        if (!outer.isEmpty()) {
            int inside = level.depth() + 1;
            level = outer.pop();
            level.deepestInside = Math.max(level.deepestInside, inside);
        }
    }
}
