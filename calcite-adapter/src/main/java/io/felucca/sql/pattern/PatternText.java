package io.felucca.sql.pattern;

import io.felucca.planner.rel.PatternClause;
import io.felucca.planner.rel.PatternMatch;
import io.felucca.planner.rel.PatternTerm;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.value.TimeUnits;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a {@link PatternMatch} for EXPLAIN.
 *
 * @param in the names of its input's columns
 */
public record PatternText(PatternMatch.Spec spec, List<String> in) {
    public String line() {
        PatternClause clause = spec.clause();
        StringBuilder line = new StringBuilder("Match " + clause.pattern().text(clause.names()));
        if (clause.within() > 0) {
            line.append(" within ").append(TimeUnits.describe(clause.within()).toUpperCase(Locale.ROOT));
        }
        if (spec.keys() > 0) {
            line.append(" for each ").append(String.join(", ", in.subList(0, spec.keys())));
        }
        spec.conditions()
                .forEach((variable, condition) -> line.append(", ")
                        .append(clause.names().get(variable))
                        .append(" as ")
                        .append(ExpressionText.of(
                                condition.test(),
                                condition.terms().stream().map(this::text).toList())));
        return line.toString();
    }

    /** What to call the node's columns. */
    public List<String> columns() {
        return Stream.concat(
                        in.stream().limit(spec.shown()),
                        spec.measures().stream().map(this::text))
                .toList();
    }

    private String text(PatternTerm term) {
        PatternTerm.Source source = term.source();
        List<String> names = spec.clause().names();
        String variable = source.variables().size() == names.size()
                ? ""
                : source.variables().stream().map(names::get).collect(Collectors.joining("|", "", "."));
        List<String> columns = Stream.concat(in.stream().map(column -> variable + column), Stream.of("CLASSIFIER()"))
                .toList();
        String arguments = term.arguments().stream()
                .map(argument -> ExpressionText.of(argument, columns))
                .collect(Collectors.joining(", "));
        String text = switch (source.kind()) {
            case FIRST, LAST ->
                source.offset() > 0
                        ? source.kind() + "(" + arguments + ", " + source.offset() + ")"
                        : source.kind() == PatternTerm.Kind.FIRST ? "FIRST(" + arguments + ")" : arguments;
            case COUNT -> "COUNT(" + variable + "*)";
            case AGGREGATE ->
                Objects.requireNonNull(term.aggregate()).getName() + "(" + (term.distinct() ? "DISTINCT " : "")
                        + arguments + ")";
            case MATCH_NUMBER -> "MATCH_NUMBER()";
        };
        return source.back() == 0 ? text : "PREV(" + text + (source.back() == 1 ? ")" : ", " + source.back() + ")");
    }
}
