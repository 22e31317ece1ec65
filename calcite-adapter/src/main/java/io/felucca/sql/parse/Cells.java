package io.felucca.sql.parse;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.sql.grammar.GrammarConstants;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads single values. Only one that is neither a literal nor a parameter needs Calcite's grammar. */
final class Cells {
    private static final int DIGITS_THAT_FIT_A_LONG = 18;
    private static final Set<String> CONSTRAINTS =
            Keywords.words("NULL PRIMARY UNIQUE CONSTRAINT CHECK REFERENCES GENERATED");

    private Cells() {}

    static Cell read(Tokens tokens) {
        Lexeme first = tokens.peek();
        Position position = first.position();
        int length = literalLength(first, tokens.peek(1));
        if (length > 0 && endsValue(tokens, length)) {
            try {
                return new Cell.Literal(literal(tokens), position);
            } catch (FeluccaException e) {
                throw e.at(position.toString());
            }
        }
        int parameter = tokens.nextParameter();
        if (first.kind() == GrammarConstants.HOOK && endsValue(tokens, 1)) {
            tokens.next();
            return new Cell.Parameter(parameter, position);
        }
        if (tokens.accept("DEFAULT")) {
            return new Cell.Default(position);
        }
        Fragment expression = new Fragment(tokens, QueryGrammar.Rule.EXPRESSION);
        return new Cell.Expression(expression, parameter, tokens.nextParameter() - parameter);
    }

    /** How many lexemes a literal that starts with these two has; 0 if none does. */
    private static int literalLength(Lexeme first, Lexeme second) {
        return switch (first.kind()) {
            case GrammarConstants.MINUS, GrammarConstants.PLUS -> second.isNumber() ? 2 : 0;
            case GrammarConstants.DATE, GrammarConstants.TIME, GrammarConstants.TIMESTAMP -> second.isString() ? 2 : 0;
            case GrammarConstants.NULL,
                    GrammarConstants.TRUE,
                    GrammarConstants.FALSE,
                    GrammarConstants.BINARY_STRING_LITERAL -> 1;
            default -> first.isNumber() || first.isString() ? 1 : 0;
        };
    }

    private static boolean endsValue(Tokens tokens, int ahead) {
        Lexeme next = tokens.peek(ahead);
        return switch (next.kind()) {
            case GrammarConstants.COMMA, GrammarConstants.RPAREN, GrammarConstants.SEMICOLON, GrammarConstants.EOF ->
                true;
            case GrammarConstants.NOT -> tokens.peek(ahead + 1).is("NULL");
            default -> CONSTRAINTS.contains(Keywords.upper(next));
        };
    }

    private static @Nullable Object literal(Tokens tokens) {
        Lexeme first = tokens.next();
        return switch (first.kind()) {
            case GrammarConstants.NULL -> null;
            case GrammarConstants.TRUE -> true;
            case GrammarConstants.FALSE -> false;
            case GrammarConstants.QUOTED_STRING -> first.unquoted();
            case GrammarConstants.BINARY_STRING_LITERAL -> bytes(first.unquoted());
            case GrammarConstants.DATE -> Conversions.exact(tokens.next().unquoted(), Type.DATE);
            case GrammarConstants.TIME -> Conversions.assign(tokens.next().unquoted(), Type.TIME);
            case GrammarConstants.TIMESTAMP -> Conversions.assign(tokens.next().unquoted(), Type.TIMESTAMP);
            case GrammarConstants.MINUS, GrammarConstants.PLUS -> number(tokens.next(), first.is("-"));
            default -> number(first, false);
        };
    }

    private static Object number(Lexeme number, boolean negative) {
        String digits = number.text();
        if (number.kind() == GrammarConstants.UNSIGNED_INTEGER_LITERAL && digits.length() <= DIGITS_THAT_FIT_A_LONG) {
            return negative ? -Long.parseLong(digits) : Long.parseLong(digits);
        }
        String signed = negative ? "-" + digits : digits;
        if (number.kind() == GrammarConstants.APPROX_NUMERIC_LITERAL) {
            return Double.valueOf(signed);
        }
        return new BigDecimal(signed);
    }

    private static Bytes bytes(String hex) {
        try {
            return Bytes.wrap(HexFormat.of().parseHex(hex.replace(" ", "")));
        } catch (IllegalArgumentException e) {
            throw new FeluccaException(SqlState.SYNTAX, "X'...' must hold pairs of hexadecimal digits");
        }
    }
}
