package io.felucca.sql.continuous;

import io.felucca.api.Op;
import io.felucca.api.Type;
import io.felucca.planner.rel.AsOfBoundary;
import io.felucca.planner.rel.LookupJoin;
import io.felucca.planner.rel.Net;
import io.felucca.planner.rel.PaneAggregate;
import io.felucca.planner.rel.Report;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.planner.rel.StreamScan;
import io.felucca.planner.rel.StreamWindow;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.runtime.aggregate.GroupAggregate;
import io.felucca.runtime.calc.Calc;
import io.felucca.runtime.calc.RememberingCalc;
import io.felucca.runtime.flow.Plan;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.report.Limit;
import io.felucca.runtime.report.NetChanges;
import io.felucca.runtime.report.PickChanges;
import io.felucca.runtime.report.SortReports;
import io.felucca.runtime.report.WholeAnswer;
import io.felucca.runtime.window.Period;
import io.felucca.runtime.window.PeriodicWindow;
import io.felucca.runtime.window.PredicateWindow;
import io.felucca.runtime.window.RangeWindow;
import io.felucca.runtime.window.RowsWindow;
import io.felucca.session.Relation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;

/** Chooses an operator for each node of a rewritten tree, and lists them as a runtime plan. */
final class PlanCompiler {
    /** A row never outstays this, so adding it to a time cannot overflow. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 8;

    private final List<Plan.Node> nodes = new ArrayList<>();
    private final List<Relation> streams = new ArrayList<>();
    private final List<Relation> tables = new ArrayList<>();
    private final Specs specs = new Specs();

    /** While the tables of a lookup are compiled, the stream that looks them up. */
    private int lookedUpBy = Plan.TableInput.AT_ONCE;

    Plan compile(RelNode result, Limit limit) {
        compile(result);
        return new Plan(List.copyOf(nodes), streams.size(), limit);
    }

    List<Relation> streams() {
        return List.copyOf(streams);
    }

    List<Relation> tables() {
        return List.copyOf(tables);
    }

    String code() {
        return specs.code();
    }

    static Relation relation(TableScan scan) {
        return Objects.requireNonNull(scan.getTable().unwrap(Relation.class));
    }

    static Limit limit(Sort sort) {
        if (sort.fetch instanceof RexDynamicParam parameter) {
            return new Limit(0, parameter.getIndex());
        }
        return sort.fetch instanceof RexLiteral rows
                ? Limit.of(Objects.requireNonNull(rows.getValueAs(BigDecimal.class))
                        .min(BigDecimal.valueOf(Long.MAX_VALUE))
                        .longValue())
                : Limit.NONE;
    }

    /** Adds the nodes for a tree, and returns the number of the last. */
    private int compile(RelNode rel) {
        List<Type> types = Specs.types(rel.getRowType());
        if (rel instanceof StreamScan || rel instanceof TableScan) {
            return input(rel, IntStream.range(0, types.size()).boxed().toList(), types);
        } else if (rel instanceof Project || rel instanceof Filter) {
            return calculation(rel, types);
        } else if (rel instanceof StreamWindow window) {
            return window(window, types, true);
        } else if (rel instanceof Join join) {
            return join(join, true);
        } else if (rel instanceof Aggregate aggregate) {
            return aggregate(aggregate, false);
        } else if (rel instanceof PaneAggregate panes) {
            return add(specs.panes(panes, period(panes.work().window())), compile(panes.getInput()));
        } else if (rel instanceof AsOfBoundary asOf) {
            List<Period> periods =
                    asOf.windows().stream().map(PlanCompiler::period).toList();
            return add(new io.felucca.runtime.window.AsOfBoundary.Spec(types, periods), compile(asOf.getInput()));
        } else if (rel instanceof Net net) {
            return net(net, types);
        } else if (rel instanceof Report report) {
            return report(report, types);
        }
        Sort sort = (Sort) rel;
        List<SortReports.Key> keys = sort.getCollation().getFieldCollations().stream()
                .map(key -> new SortReports.Key(
                        key.getFieldIndex(),
                        key.getDirection().isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                .toList();
        return add(new SortReports.Spec(types, keys, limit(sort)), compile(sort.getInput()));
    }

    private int input(RelNode scan, List<Integer> columns, List<Type> types) {
        nodes.add(
                scan instanceof StreamScan stream
                        ? new Plan.StreamInput(number(streams, stream.stream()), columns, types)
                        : new Plan.TableInput(number(tables, relation((TableScan) scan)), columns, types, lookedUpBy));
        return nodes.size() - 1;
    }

    private static int number(List<Relation> known, Relation relation) {
        if (!known.contains(relation)) {
            known.add(relation);
        }
        return known.indexOf(relation);
    }

    /** A projection, a filter, or a projection over a filter. */
    private int calculation(RelNode rel, List<Type> types) {
        Calculations calculation = Calculations.of(rel);
        RelNode input = calculation.input();
        if ((input instanceof StreamScan || input instanceof TableScan) && calculation.onlyPicks()) {
            return input(input, calculation.picks(), types);
        }
        Calc.Spec calc = specs.calc(calculation);
        Retraction retraction = StreamProperties.retraction(input);
        if (retraction == Retraction.NEVER || calculation.isDeterministic()) {
            return add(calc, compile(input));
        }
        return add(
                new RememberingCalc.Spec(Specs.types(input.getRowType()), retraction == Retraction.IN_ORDER, calc),
                compile(input));
    }

    private int window(StreamWindow window, List<Type> types, boolean emitsDeletes) {
        int input = compile(window.getInput());
        WindowSpec spec = window.spec();
        if (spec instanceof WindowSpec.Range range) {
            return add(new RangeWindow.Spec(types, Math.min(range.millis(), LONGEST_MILLIS), emitsDeletes), input);
        } else if (spec instanceof WindowSpec.Now) {
            return add(new RangeWindow.Spec(types, 1, emitsDeletes), input);
        } else if (spec instanceof WindowSpec.Rows rows) {
            return add(new RowsWindow.Spec(types, rows.count()), input);
        } else if (spec instanceof WindowSpec.Periodic periodic) {
            return add(new PeriodicWindow.Spec(types, period(periodic)), input);
        } else if (spec instanceof WindowSpec.Predicate predicate) {
            int tested = add(specs.calc(Calculations.appending(window.getInput(), predicate.predicate())), input);
            return add(new PredicateWindow.Spec(types, predicate.keys()), tested);
        }
        return input;
    }

    private static Period period(WindowSpec.Periodic window) {
        return new Period(Math.min(window.range(), LONGEST_MILLIS), Math.min(window.slide(), LONGEST_MILLIS));
    }

    private int join(Join join, boolean emitsDeletes) {
        int left = compile(join.getLeft());
        if (!(join instanceof LookupJoin)) {
            return add(specs.join(join, emitsDeletes), left, compile(join.getRight()));
        }
        lookedUpBy = streams.indexOf(StreamProperties.find(join.getLeft(), StreamScan.class).get(0).stream());
        int right = compile(join.getRight());
        lookedUpBy = Plan.TableInput.AT_ONCE;
        return add(specs.join(join, false), left, right);
    }

    private int aggregate(Aggregate aggregate, boolean updates) {
        return add(new GroupAggregate.Spec(specs.grouping(aggregate), updates), compile(aggregate.getInput()));
    }

    /** An aggregate's changes are already net, so it reports them itself if all its columns are shown as they are. */
    private int net(Net net, List<Type> types) {
        RelNode input = net.getInput();
        if (input instanceof Aggregate aggregate) {
            return aggregate(aggregate, net.keys() != null);
        }
        if (input instanceof Project project && project.getInput() instanceof Aggregate aggregate) {
            Calculations shown = Calculations.of(project);
            if (shown.onlyPicks()
                    && shown.picks().stream().distinct().count()
                            == aggregate.getRowType().getFieldCount()) {
                return add(specs.calc(shown), aggregate(aggregate, net.keys() != null));
            }
        }
        return add(new NetChanges.Spec(types, net.keys()), compile(input));
    }

    private int report(Report report, List<Type> types) {
        RelNode input = report.getInput();
        boolean inOrder = StreamProperties.retraction(input) != Retraction.ANY_ORDER;
        return switch (report.kind()) {
            case ENTERING -> entering(input, types);
            case LEAVING -> add(new PickChanges.Spec(types, Op.DELETE), compile(input));
            case AT_BOUNDARIES -> add(new WholeAnswer.Spec(types, inOrder, true), compile(input));
            case AT_ROW_TIMES -> add(new WholeAnswer.Spec(types, inOrder, false), compile(input));
        };
    }

    /** The rows that enter. Some operators can simply leave their deletes out. */
    private int entering(RelNode input, List<Type> types) {
        if (input instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
            return join(join, false);
        } else if (input instanceof StreamWindow window
                && (window.spec() instanceof WindowSpec.Range || window.spec() instanceof WindowSpec.Now)) {
            return window(window, types, false);
        }
        return add(new PickChanges.Spec(types, Op.INSERT), compile(input));
    }

    private int add(OperatorSpec spec, Integer... inputs) {
        nodes.add(new Plan.Operation(spec, List.of(inputs)));
        return nodes.size() - 1;
    }
}
