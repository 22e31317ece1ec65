package io.felucca.sql.analyze;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.sql.catalog.Suggestions;
import io.felucca.sql.parse.Position;
import io.felucca.sql.parse.Wording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;

/** Turns whatever Calcite throws at a query into a failure that a user can act on. */
final class ValidationErrors {
    private static final Pattern NO_COLUMN = Pattern.compile(
            "(?:Column|Unknown identifier|Unknown field) '(.*?)'(?: not found in (?:any table|table '(.*?)'))?(?:;.*)?");
    private static final Pattern NO_TABLE = Pattern.compile("(?:Table|Object) '(.*?)' not found.*");
    private static final Pattern WRONG_TYPES =
            Pattern.compile("Cannot apply '(.*?)' to arguments of type '(.*?)'\\. Supported form\\(s\\): (.*)");
    private static final Pattern NO_OVERLOAD = Pattern.compile("No match found for function signature (\\w+)(.*)");
    private static final Pattern WRONG_COUNT = Pattern.compile("Invalid number of arguments to function '(.*)'.*");
    private static final Pattern WRONG_CAST =
            Pattern.compile("Cast function cannot convert value of type (.*) to type (.*)");
    private static final Pattern NOT_GROUPED = Pattern.compile("Expression '(.*)' is not being grouped");
    private static final Pattern AMBIGUOUS = Pattern.compile("Column '(.*)' is ambiguous");
    private static final Pattern TWICE = Pattern.compile("Duplicate relation name '(.*)' in FROM clause");

    private static final int LONGEST_FORMS = 100;

    private final Position start;
    private final List<Source> sources;
    private final Collection<String> aliases;
    private final Collection<String> quoted;

    ValidationErrors(Position start, List<Source> sources, Collection<String> aliases, Collection<String> quoted) {
        this.start = start;
        this.sources = sources;
        this.aliases = aliases;
        this.quoted = quoted;
    }

    FeluccaException explain(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FeluccaException known) {
                return known;
            } else if (cause instanceof CalciteContextException placed && placed.getCause() != null) {
                Position position =
                        placed.getPosLine() > 0 ? new Position(placed.getPosLine(), placed.getPosColumn()) : start;
                return explain(
                        position, String.valueOf(placed.getCause().getMessage()).replace('\n', ' '));
            } else if (cause instanceof CalciteException unplaced) {
                return explain(start, String.valueOf(unplaced.getMessage()));
            }
        }
        return new FeluccaException(
                SqlState.UNSUPPORTED, start + ": this query combines features in a way that is not supported", failure);
    }

    private FeluccaException explain(Position position, String message) {
        Matcher match = NO_COLUMN.matcher(message);
        if (match.matches()) {
            String column = match.group(1);
            String cause = match.group(2) == null ? "there is no column " : match.group(2) + " has no column ";
            return position.error(SqlState.NOT_FOUND, cause + column + "." + columnAdvice(column));
        } else if (match.usePattern(NO_TABLE).matches()) {
            return position.error(
                    SqlState.NOT_FOUND,
                    "nothing in FROM is called " + match.group(1) + " here."
                            + Suggestions.didYouMean(match.group(1), aliases));
        }
        return position.error(SqlState.BAD_SQL, cause(match, message));
    }

    private static String cause(Matcher match, String message) {
        if (message.contains("$SCALAR_QUERY")) {
            return "a subquery that stands for a value must select one column";
        } else if (message.equals("OVER clause is necessary for window functions")) {
            return "this function needs OVER (...). For a group's first or last value, use MIN_BY(x, time) or MAX_BY(x, time).";
        } else if (message.equals("Ordinal out of range")) {
            return "the select list has no column with this number";
        } else if (match.usePattern(WRONG_COUNT).matches()) {
            return "wrong number of arguments to " + match.group(1);
        } else if (match.usePattern(WRONG_CAST).matches()) {
            return Wording.plain("cannot cast " + match.group(1) + " to " + match.group(2));
        } else if (match.usePattern(WRONG_TYPES).matches()) {
            String forms = types(match.group(3));
            boolean useful = forms.length() <= LONGEST_FORMS && !forms.contains("COMPARABLE");
            return Wording.plain("these types do not fit: " + types(match.group(2)) + "."
                    + (useful ? " Expected " + forms + "." : ""));
        } else if (match.usePattern(NO_OVERLOAD).matches()) {
            return Wording.plain("these types do not fit: " + match.group(1) + types(match.group(2)) + ".");
        } else if (match.usePattern(NOT_GROUPED).matches()) {
            return Wording.plain("the column " + match.group(1) + " must be in GROUP BY or inside an aggregate");
        } else if (match.usePattern(AMBIGUOUS).matches()) {
            return "more than one column is called " + match.group(1) + ". Put its table's name or alias in front.";
        } else if (match.usePattern(TWICE).matches()) {
            return match.group(1) + " is in FROM twice. Give each its own alias.";
        }
        return Wording.plain(message);
    }

    /** {@code '<INTEGER> + <VARCHAR(3)>' '<A>'} becomes {@code INTEGER + VARCHAR or A}. */
    private static String types(String signatures) {
        return signatures
                .replaceAll("<([A-Z][^<>]*)>", "$1")
                .replaceAll("(VARCHAR|VARBINARY|INTERVAL [A-Z]+)\\(\\d+\\)", "$1")
                .replaceAll("'\\s+'", " or ")
                .replace("'", "");
    }

    private String columnAdvice(String column) {
        List<String> known = new ArrayList<>(aliases);
        sources.forEach(source -> source.fields().stream().map(Field::name).forEach(known::add));
        if (column.equalsIgnoreCase("_op") || column.equalsIgnoreCase("_time")) {
            return " A continuous result gains _op and _time by itself, and a query cannot use them.";
        } else if (column.equalsIgnoreCase("ROWTIME")) {
            return " Only a stream has it by itself. A view or subquery needs to select it, or to have a window.";
        } else if (column.equalsIgnoreCase("pi")) {
            return " The number is PI().";
        }
        String suggestion = Suggestions.didYouMean(column, known);
        return suggestion.isEmpty() && quoted.contains(column) ? " Text goes in single quotes." : suggestion;
    }
}
