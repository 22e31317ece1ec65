package io.felucca.sql.continuous;

import io.felucca.runtime.report.Limit;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.value.TimeUnits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** Writes a rewritten tree for EXPLAIN: one line for each node, above its inputs. */
final class Explanation {

    private Explanation() {}

    static String of(RelNode result, Limit limit) {
        List<String> lines = new ArrayList<>();
        if (!limit.equals(Limit.NONE)) {
            lines.add("Limit " + rows(limit));
        }
        write(result, lines.size(), lines);
        return String.join("\n", lines);
    }

    /** Adds a tree's lines, and returns what to call its columns. */
    private static List<String> write(RelNode rel, int depth, List<String> lines) {
        int place = lines.size();
        List<String> in = new ArrayList<>();
        rel.getInputs().forEach(input -> in.addAll(write(input, depth + 1, lines)));
        Lowering.Line line = Objects.requireNonNull(Lowerings.of(rel)).explain(rel, in);
        lines.add(place, line.text().indent(2 * depth).stripTrailing());
        return line.columns();
    }

    static String duration(long millis) {
        return TimeUnits.describe(millis).toUpperCase(Locale.ROOT);
    }

    static String rows(Limit limit) {
        return limit.parameter() < 0 ? Long.toString(limit.rows()) : "?";
    }

    static List<String> texts(List<RexNode> expressions, List<String> in) {
        return expressions.stream().map(each -> ExpressionText.of(each, in)).toList();
    }

    static String names(List<Integer> columns, List<String> in) {
        return columns.stream().map(in::get).collect(Collectors.joining(", "));
    }
}
