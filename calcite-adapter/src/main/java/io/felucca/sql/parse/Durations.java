package io.felucca.sql.parse;

import io.felucca.api.SqlState;
import io.felucca.sql.grammar.GrammarConstants;
import io.felucca.value.TimeUnits;
import io.felucca.value.Timestamps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time. */
final class Durations {

    private static final Pattern AMOUNT = Pattern.compile(" *([+-]?\\d{1,30}(?:\\.\\d{1,30})?) *([a-zA-Z]*) *");

    private Durations() {}

    /** Reads {@code 5 SECONDS} or {@code INTERVAL '5' SECOND}, as milliseconds that may be negative. */
    static long read(Tokens tokens) {
        tokens.accept("INTERVAL");
        Position position = tokens.position();
        boolean negative = tokens.accept("-");
        Lexeme count = tokens.peek();
        Matcher amount = AMOUNT.matcher(count.isString() ? count.unquoted() : count.text());
        if (!amount.matches() || !amount.group(2).isEmpty()) {
            throw tokens.expected("a length of time, such as 5 SECONDS");
        }
        tokens.next();
        long unit = TimeUnits.millisIn(singular(tokens.peek().text()));
        if (unit == 0) {
            throw tokens.expected("a unit: MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS or WEEKS");
        }
        tokens.next();
        BigDecimal millis = new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(negative ? -unit : unit));
        if (millis.stripTrailingZeros().scale() > 0) {
            throw position.error(SqlState.BAD_SQL, "a length of time must be a whole number of milliseconds");
        }
        if (millis.abs().compareTo(BigDecimal.valueOf(Timestamps.MAX - Timestamps.MIN)) > 0) {
            throw position.error(SqlState.BAD_SQL, "a length of time can be at most 9999 years");
        }
        return millis.longValueExact();
    }

    /**
     * Respells the intervals that Calcite's grammar lacks as ones that it has: {@code INTERVAL '5 seconds'} and
     * {@code INTERVAL 5 SECOND} as {@code INTERVAL '5' SECOND}, and milliseconds as a fraction of a second.
     */
    static List<Lexeme> respell(List<Lexeme> lexemes) {
        List<Lexeme> result = new ArrayList<>(lexemes.size());
        int i = 0;
        while (i < lexemes.size()) {
            Lexeme lexeme = lexemes.get(i++);
            result.add(lexeme);
            if (lexeme.kind() == GrammarConstants.INTERVAL) {
                if (lexemes.get(i).is("-")) {
                    result.add(lexemes.get(i++));
                }
                if (lexemes.get(i).isString() || lexemes.get(i).isNumber()) {
                    i += respell(lexemes.get(i), lexemes.get(i + 1), result);
                }
            }
        }
        return result;
    }

    /** Adds the respelt amount and unit, and returns how many of the two lexemes they replace. */
    private static int respell(Lexeme count, Lexeme next, List<Lexeme> result) {
        Matcher amount = AMOUNT.matcher(count.isString() ? count.unquoted() : count.text());
        if (!amount.matches()) {
            return 0;
        }
        boolean unitInside = !amount.group(2).isEmpty();
        String unit = singular(unitInside ? amount.group(2) : next.text());
        BigDecimal value = new BigDecimal(amount.group(1));
        long millis = TimeUnits.millisIn(unit);
        if (millis > 0 && (millis == 1 || value.scale() > 0)) {
            value = value.multiply(BigDecimal.valueOf(millis)).movePointLeft(3).stripTrailingZeros();
            unit = "SECOND";
        } else if (!isUnit(unit)) {
            return 0;
        }
        result.add(count.as(GrammarConstants.QUOTED_STRING, "'" + value.toPlainString() + "'"));
        result.add((unitInside ? count : next).as(Keywords.kind(unit), unit));
        return unitInside ? 1 : 2;
    }

    static boolean isUnit(String word) {
        String unit = singular(word);
        return TimeUnits.millisIn(unit) > 0 || unit.equals("MONTH") || unit.equals("YEAR");
    }

    private static String singular(String unit) {
        String upper = unit.toUpperCase(Locale.ROOT);
        return upper.endsWith("S") ? upper.substring(0, upper.length() - 1) : upper;
    }
}
