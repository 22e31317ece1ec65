package io.felucca.sql.continuous;

import io.felucca.planner.rel.MultiwayJoin;
import io.felucca.planner.rel.StreamProperties;
import io.felucca.planner.rel.StreamProperties.Retraction;
import io.felucca.planner.rel.StreamScan;
import io.felucca.runtime.join.JoinInput;
import io.felucca.runtime.join.MultiJoin;
import io.felucca.runtime.join.TableProbe;
import io.felucca.sql.codegen.ExpressionText;
import io.felucca.sql.codegen.Expressions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An inner join of three or more inputs. Each run gets its first order from {@link Outline#ordered}. */
final class MultiwayJoinLowering implements Lowering<MultiwayJoin> {
    @Override
    public Class<MultiwayJoin> type() {
        return MultiwayJoin.class;
    }

    @Override
    public int compile(MultiwayJoin join, Compilation compilation) {
        return compile(join, true, compilation);
    }

    static int compile(MultiwayJoin join, boolean emitsDeletes, Compilation compilation) {
        List<String> names = names(join);
        List<Integer> numbers = IntStream.range(0, names.size()).boxed().toList();
        MultiJoin.Spec spec = new MultiJoin.Spec(
                join.isLookup()
                        ? MultiJoin.Kind.LOOKUP
                        : emitsDeletes ? MultiJoin.Kind.CHANGES : MultiJoin.Kind.INSERTS,
                numbers.stream()
                        .map(number -> input(join, number, names.get(number)))
                        .toList(),
                join.expressions().stream()
                        .map(check -> check(join, check, compilation))
                        .toList(),
                numbers);
        List<Integer> nodes = new ArrayList<>();
        for (RelNode input : join.getInputs()) {
            nodes.add(
                    join.isLookup() && !nodes.isEmpty()
                            ? compilation.compileLookedUp(
                                    join.getInput(0),
                                    input,
                                    nodes.get(0),
                                    probeKey(spec.inputs().get(0), spec.inputs().get(nodes.size()), input))
                            : compilation.compile(input));
        }
        return compilation.add(spec, nodes.toArray(Integer[]::new));
    }

    private static TableProbe.@Nullable Key probeKey(MultiJoin.Input stream, MultiJoin.Input table, RelNode lookedUp) {
        List<Integer> keys = table.keys().keySet().stream().sorted().toList();
        return ProbeKeys.of(
                new JoinInput(
                        stream.types(), keys.stream().map(stream.keys()::get).toList(), true, false),
                new JoinInput(
                        table.types(), keys.stream().map(table.keys()::get).toList(), false, false),
                lookedUp);
    }

    private static MultiJoin.Input input(MultiwayJoin join, int number, String name) {
        Map<Integer, Integer> keys = new HashMap<>();
        for (int key = 0; key < join.keys().size(); key++) {
            for (int column : join.keys().get(key)) {
                if (join.inputOf(column) == number) {
                    keys.put(key, column - join.offset(number));
                }
            }
        }
        RelNode input = join.getInput(number);
        boolean inOrder = StreamProperties.retraction(input) != Retraction.ANY_ORDER;
        return new MultiJoin.Input(name, Compilation.types(input), Map.copyOf(keys), inOrder);
    }

    private static MultiJoin.Check check(MultiwayJoin join, RexNode condition, Compilation compilation) {
        ImmutableBitSet columns = RelOptUtil.InputFinder.bits(condition);
        int left = join.inputOf(columns.nth(0));
        int right = join.inputOf(columns.length() - 1);
        RexNode onPair = condition.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                int gap = join.inputOf(column.getIndex()) == left ? 0 : join.offset(right) - join.offset(left + 1);
                return new RexInputRef(column.getIndex() - join.offset(left) - gap, column.getType());
            }
        });
        return new MultiJoin.Check(
                left,
                right,
                compilation.keep(Expressions.pairCondition(
                        join.getCluster().getRexBuilder(),
                        join.getInput(left).getRowType(),
                        join.getInput(right).getRowType(),
                        onPair)));
    }

    /** An input is called after the first stream or table that it reads, and numbered if another is too. */
    private static List<String> names(MultiwayJoin join) {
        List<String> plain =
                join.getInputs().stream().map(MultiwayJoinLowering::name).toList();
        return IntStream.range(0, plain.size())
                .mapToObj(i -> plain.get(i) + (Collections.frequency(plain, plain.get(i)) > 1 ? "#" + (i + 1) : ""))
                .toList();
    }

    private static String name(RelNode rel) {
        if (rel instanceof StreamScan scan) {
            return scan.stream().name();
        } else if (rel instanceof TableScan scan) {
            return ScanLowering.relation(scan).name();
        }
        return rel.getInputs().isEmpty() ? "values" : name(rel.getInput(0));
    }

    @Override
    public Line explain(MultiwayJoin join, List<String> in) {
        List<String> names = names(join);
        List<String> columns = new ArrayList<>();
        for (String column : in) {
            boolean unique = Collections.frequency(in, column) == 1;
            columns.add(unique ? column : names.get(join.inputOf(columns.size())) + "." + column);
        }
        String condition = Stream.concat(
                        join.keys().stream()
                                .map(key -> key.stream().map(columns::get).collect(Collectors.joining(" = "))),
                        join.expressions().stream().map(check -> ExpressionText.of(check, columns)))
                .collect(Collectors.joining(" AND "));
        return new Line((join.isLookup() ? "Lookup " : "Join ") + names.size() + " ways on " + condition, columns);
    }
}
