package io.felucca.sql.continuous;

import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.Net;
import io.felucca.planner.rel.PaneAggregate;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.runtime.report.Limit;
import io.felucca.sql.codegen.ExpressionText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Writes a rewritten tree for EXPLAIN: one line for each node, above its inputs. */
final class Explanation {
    private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1000, 1};
    private static final String[] UNIT_NAMES = {"DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND"};

    /** A subtree's lines, and what to call its columns. */
    private record Text(List<String> lines, List<String> columns) {}

    private Explanation() {}

    static String of(RelNode result, Limit limit) {
        Text text = write(result);
        return String.join(
                "\n",
                (limit.equals(Limit.NONE) ? text : above("Limit " + rows(limit), List.of(text), List.of())).lines());
    }

    private static Text write(RelNode rel) {
        List<Text> inputs = rel.getInputs().stream().map(Explanation::write).toList();
        List<String> in =
                inputs.stream().flatMap(input -> input.columns().stream()).toList();
        if (rel instanceof StreamScan scan) {
            return above(
                    "Stream " + scan.stream().name(), inputs, rel.getRowType().getFieldNames());
        } else if (rel instanceof TableScan scan) {
            return above(
                    "Table " + PlanCompiler.relation(scan).displayName(),
                    inputs,
                    rel.getRowType().getFieldNames());
        } else if (rel instanceof Project project) {
            List<String> columns = texts(project.getProjects(), in);
            return above("Project " + (columns.isEmpty() ? "no columns" : String.join(", ", columns)), inputs, columns);
        } else if (rel instanceof Aggregate aggregate) {
            return aggregate("Aggregate", aggregate.getGroupSet(), aggregate.getAggCallList(), in, "", inputs);
        } else if (rel instanceof PaneAggregate panes) {
            PaneAggregate.Work work = panes.work();
            String where = work.condition().isAlwaysTrue() ? "" : " where " + ExpressionText.of(work.condition(), in);
            String rest = where + " over " + window(work.window(), in) + ", in panes of "
                    + duration(work.window().pane());
            return aggregate("Report", work.keys(), work.calls(), texts(work.projects(), in), rest, inputs);
        } else if (rel instanceof Join join) {
            List<String> columns =
                    qualified(inputs.get(0).columns(), inputs.get(1).columns());
            String kind = join.getJoinType().name().toLowerCase(Locale.ROOT);
            String line = (join instanceof LookupJoin ? "Lookup " : "Join ") + kind + " on "
                    + ExpressionText.of(join.getCondition(), columns);
            return above(line, inputs, columns);
        }
        return above(line(rel, in), inputs, in);
    }

    /** The line of a node that keeps its input's columns. */
    private static String line(RelNode rel, List<String> in) {
        if (rel instanceof Filter filter) {
            return "Filter " + ExpressionText.of(filter.getCondition(), in);
        } else if (rel instanceof StreamWindow window) {
            return "Window " + window(window.spec(), in);
        } else if (rel instanceof AsOfBoundary) {
            return "As of the last boundary";
        } else if (rel instanceof Net net) {
            return net.keys() == null ? "Changes" : "Changes, as updates by key (" + names(net.keys(), in) + ")";
        } else if (rel instanceof Report report) {
            return switch (report.kind()) {
                case ENTERING -> "Report rows that enter";
                case LEAVING -> "Report rows that leave";
                case AT_BOUNDARIES -> "Report the whole answer at each boundary";
                case AT_ROW_TIMES -> "Report the whole answer for each time with rows";
            };
        }
        Sort sort = (Sort) rel;
        return sort.getCollation().getFieldCollations().stream()
                        .map(key -> in.get(key.getFieldIndex())
                                + (key.getDirection().isDescending() ? " DESC" : ""))
                        .collect(Collectors.joining(", ", "Sort each report by ", ""))
                + (sort.fetch == null ? "" : ", keeping " + rows(PlanCompiler.limit(sort)));
    }

    private static Text aggregate(
            String name,
            ImmutableBitSet keys,
            List<AggregateCall> calls,
            List<String> in,
            String rest,
            List<Text> inputs) {
        List<String> results = calls.stream()
                .map(call -> call.getAggregation().getName() + "("
                        + (call.getArgList().isEmpty() ? "*" : names(call.getArgList(), in)) + ")"
                        + (call.hasFilter() ? " FILTER (WHERE " + in.get(call.filterArg) + ")" : ""))
                .toList();
        List<String> columns =
                new ArrayList<>(keys.asList().stream().map(in::get).toList());
        columns.addAll(results);
        String line = name
                + (results.isEmpty() ? "" : " " + String.join(", ", results))
                + (keys.isEmpty() ? "" : " by " + names(keys.asList(), in));
        return above(line + rest, inputs, columns);
    }

    private static String window(WindowSpec spec, List<String> in) {
        if (spec instanceof WindowSpec.Range range) {
            return "[RANGE " + duration(range.millis()) + "]";
        } else if (spec instanceof WindowSpec.Rows rows) {
            return "[ROWS " + rows.count() + "]";
        } else if (spec instanceof WindowSpec.Periodic periodic) {
            return "[RANGE " + duration(periodic.range()) + " SLIDE " + duration(periodic.slide()) + "]";
        } else if (spec instanceof WindowSpec.Predicate predicate) {
            return "(" + ExpressionText.of(predicate.predicate(), in) + ") KEY (" + names(predicate.keys(), in) + ")";
        }
        return spec instanceof WindowSpec.Now ? "[NOW]" : "[ROWS UNBOUNDED]";
    }

    private static String duration(long millis) {
        int unit = 0;
        while (millis % UNIT_MILLIS[unit] != 0) {
            unit++;
        }
        long count = millis / UNIT_MILLIS[unit];
        return count + " " + UNIT_NAMES[unit] + (count == 1 ? "" : "S");
    }

    /** Both sides' columns, with a side's name in front of those that both have. */
    private static List<String> qualified(List<String> left, List<String> right) {
        List<String> columns = new ArrayList<>();
        left.forEach(name -> columns.add(right.contains(name) ? "left." + name : name));
        right.forEach(name -> columns.add(left.contains(name) ? "right." + name : name));
        return columns;
    }

    private static String rows(Limit limit) {
        return limit.parameter() < 0 ? Long.toString(limit.rows()) : "?";
    }

    private static List<String> texts(List<RexNode> expressions, List<String> in) {
        return expressions.stream().map(each -> ExpressionText.of(each, in)).toList();
    }

    private static String names(List<Integer> columns, List<String> in) {
        return columns.stream().map(in::get).collect(Collectors.joining(", "));
    }

    private static Text above(String line, List<Text> inputs, List<String> columns) {
        List<String> lines = new ArrayList<>(List.of(line));
        inputs.forEach(input -> input.lines().forEach(each -> lines.add("  " + each)));
        return new Text(lines, columns);
    }
}
