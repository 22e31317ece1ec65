package io.felucca.sql.parse;

import io.felucca.sql.grammar.GrammarConstants;

/**
 * A word, literal or symbol of a statement.
 *
 * @param kind one of {@link GrammarConstants}
 * @param text as the grammar is to read it, which is usually as it was written
 * @param start where it starts in the statement; it stops before {@code end}
 */
record Lexeme(int kind, String text, int start, int end, Position position) {
    Lexeme as(int newKind, String newText) {
        return new Lexeme(newKind, newText, start, end, position);
    }

    /** Whether this is the symbol or unquoted word. */
    boolean is(String word) {
        return text.equalsIgnoreCase(word);
    }

    boolean isWord() {
        return kind == GrammarConstants.IDENTIFIER || Keywords.isKeyword(kind);
    }

    boolean isNumber() {
        return kind == GrammarConstants.UNSIGNED_INTEGER_LITERAL
                || kind == GrammarConstants.DECIMAL_NUMERIC_LITERAL
                || kind == GrammarConstants.APPROX_NUMERIC_LITERAL;
    }

    boolean isString() {
        return kind == GrammarConstants.QUOTED_STRING;
    }

    /** What stands between the quotes of a string or a quoted name. */
    String unquoted() {
        String quote = text.substring(text.length() - 1);
        return text.substring(text.indexOf(quote) + 1, text.length() - 1).replace(quote + quote, quote);
    }

    /** As a message shows it. */
    String shown() {
        if (kind == GrammarConstants.EOF) {
            return "the end of the statement";
        }
        String shown = text.length() > 40 ? text.substring(0, 37) + "..." : text;
        return isString() || kind == GrammarConstants.QUOTED_IDENTIFIER ? shown : '"' + shown + '"';
    }
}
