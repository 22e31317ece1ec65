package io.felucca.sql.parse;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.sql.catalog.Suggestions;
import io.felucca.sql.grammar.GrammarConstants;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Words the failures of Calcite's grammar, which says only where it stopped. */
final class SyntaxErrors {
    private static final List<String> CLAUSES =
            List.of("SELECT", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "JOIN", "WINDOW", "OPTIONS");
    private static final Set<String> NEEDS_MORE = Keywords.words("""
            , ( = <> != < <= > >= + - / % || SELECT DISTINCT FROM JOIN WHERE AND OR NOT BY ON WHEN THEN ELSE SET HAVING
            LIKE BETWEEN AS UPDATE INTO""");

    private SyntaxErrors() {}

    /** The failure at one lexeme of a part that began at another. */
    static FeluccaException unexpected(Tokens tokens, int first, int index) {
        Lexeme found = tokens.at(index);
        Lexeme before = tokens.at(Math.max(0, index - 1));
        if (tokens.at(first).is("MERGE") && isOtherMerge(before, found, tokens.at(index + 1))) {
            return found.position()
                    .error(
                            SqlState.UNSUPPORTED,
                            "this form of MERGE is not supported. Write MERGE INTO t USING source ON condition"
                                    + " WHEN MATCHED THEN UPDATE SET ... WHEN NOT MATCHED THEN INSERT ...");
        }
        boolean ended = found.kind() == GrammarConstants.EOF || found.kind() == GrammarConstants.SEMICOLON;
        String cause = ended ? "the statement ends too soon" : "unexpected " + found.shown();
        String after = index > 0 ? " after " + before.shown() : "";
        return found.position().error(SqlState.SYNTAX, cause + after + "." + advice(tokens, first, index, ended));
    }

    private static boolean isOtherMerge(Lexeme before, Lexeme found, Lexeme after) {
        return (before.is("MATCHED") && found.is("BY"))
                || found.is("VALUES")
                || found.is("(")
                || (found.is("KEY") && after.is("("));
    }

    private static String advice(Tokens tokens, int first, int index, boolean ended) {
        Lexeme found = tokens.at(index);
        Lexeme before = tokens.at(Math.max(0, index - 1));
        if (ended) {
            return isUnclosed(tokens, first, index) ? " A \")\" is missing." : "";
        }
        if (Keywords.isReserved(found) && NEEDS_MORE.contains(Keywords.upper(before))) {
            return " Something is missing before it; or, if it is a name, it needs double quotes.";
        }
        // A mistyped clause is read as an alias, so the grammar fails on the word after it.
        String suggestion =
                before.kind() == GrammarConstants.IDENTIFIER && before.text().length() > 2
                        ? Suggestions.didYouMean(before.text(), CLAUSES)
                        : "";
        return suggestion.isEmpty() && found.kind() == GrammarConstants.IDENTIFIER
                ? Suggestions.didYouMean(found.text(), CLAUSES)
                : suggestion;
    }

    private static boolean isUnclosed(Tokens tokens, int first, int end) {
        int open = 0;
        for (int i = first; i < end; i++) {
            open += tokens.at(i).is("(") ? 1 : tokens.at(i).is(")") ? -1 : 0;
        }
        return open > 0;
    }

    /** A failure for which Calcite has words of its own. */
    static FeluccaException reworded(Position position, @Nullable Throwable failure) {
        String message = failure == null ? "" : String.valueOf(failure.getMessage());
        if (message.startsWith("Non-query expression")) {
            return position.error(SqlState.SYNTAX, "expected a query here");
        } else if (message.startsWith("Query expression")) {
            return position.error(SqlState.SYNTAX, "a subquery needs parentheses around it");
        } else if (message.contains("conformance")) {
            return position.error(SqlState.UNSUPPORTED, "this syntax is not supported");
        }
        return position.error(SqlState.SYNTAX, Wording.plain(message));
    }
}
