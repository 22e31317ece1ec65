package io.felucca.planner.rule;

import io.felucca.planner.rel.MultiwayJoin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The inputs and conditions of a tree of inner joins, as they are gathered for one {@link MultiwayJoin}. */
final class FlatJoin {
    private final Predicate<RexNode> simple;
    private final boolean lookup;
    private final List<RelNode> inputs = new ArrayList<>();

    /** For each column of all the inputs, its input. */
    private final List<Integer> owners = new ArrayList<>();

    /** Each a list of expressions that must be equal, all on different inputs. */
    private final List<List<RexNode>> keys = new ArrayList<>();

    private final List<RexNode> checks = new ArrayList<>();
    private final List<RexNode> above = new ArrayList<>();

    FlatJoin(Predicate<RexNode> simple, boolean lookup) {
        this.simple = simple;
        this.lookup = lookup;
    }

    boolean isLookup() {
        return lookup;
    }

    /** Adds an input, and returns its columns. */
    List<RexNode> addInput(RelNode input) {
        List<RexNode> columns = new ArrayList<>();
        input.getRowType().getFieldList().forEach(field -> {
            columns.add(new RexInputRef(owners.size(), field.getType()));
            owners.add(inputs.size());
        });
        inputs.add(input);
        return columns;
    }

    void addCondition(RexNode conjunct) {
        if (!addKey(conjunct)) {
            (simple.test(conjunct) && inputsOf(conjunct).size() == 2 ? checks : above).add(conjunct);
        }
    }

    private boolean addKey(RexNode conjunct) {
        if (!conjunct.isA(SqlKind.EQUALS)) {
            return false;
        }
        List<RexNode> sides = ((RexCall) conjunct).getOperands();
        if (!sides.stream().allMatch(side -> simple.test(side) && inputsOf(side).size() == 1)
                || !hashAlike(sides.get(0).getType(), sides.get(1).getType())) {
            return false;
        }
        List<List<RexNode>> touched = keys.stream()
                .filter(key -> sides.stream().anyMatch(key::contains))
                .toList();
        List<RexNode> merged = Stream.concat(touched.stream().flatMap(List::stream), sides.stream())
                .distinct()
                .toList();
        if (merged.size() < 2 || merged.stream().map(this::inputOf).distinct().count() < merged.size()) {
            return false;
        }
        keys.removeAll(touched);
        keys.add(merged);
        return true;
    }

    private static boolean hashAlike(RelDataType a, RelDataType b) {
        return (SqlTypeUtil.isIntType(a) && SqlTypeUtil.isIntType(b))
                || (a.getSqlTypeName() == SqlTypeName.VARCHAR && b.getSqlTypeName() == SqlTypeName.VARCHAR)
                || (SqlTypeUtil.isDecimal(a) && SqlTypeUtil.isDecimal(b) && a.getScale() == b.getScale())
                || SqlTypeUtil.equalSansNullability(a, b);
    }

    private List<Integer> inputsOf(RexNode expression) {
        return Rexes.columnsOf(expression).asList().stream()
                .map(owners::get)
                .distinct()
                .toList();
    }

    private int inputOf(RexNode expression) {
        return inputsOf(expression).get(0);
    }

    private boolean isConnected() {
        Set<Integer> reached = new HashSet<>(List.of(0));
        for (int pass = 0; pass < keys.size(); pass++) {
            for (List<RexNode> key : keys) {
                List<Integer> joined = key.stream().map(this::inputOf).toList();
                if (joined.stream().anyMatch(reached::contains)) {
                    reached.addAll(joined);
                }
            }
        }
        return reached.size() == inputs.size();
    }

    /** Whether the first input has every key, and there is no inequality, which a lookup of one table can search by. */
    private boolean isStar() {
        return checks.isEmpty() && keys.stream().allMatch(key -> key.stream().anyMatch(column -> inputOf(column) == 0));
    }

    /** The join with these columns; or null if it has too few inputs, or its keys do not connect them. */
    @Nullable
    RelNode build(List<RexNode> columns, List<String> names) {
        if (inputs.size() < 3 || !isConnected() || (lookup && !isStar())) {
            return null;
        }
        // Each input's columns are followed by its keys that are not plain columns.
        List<RexNode> layout = new ArrayList<>();
        List<RelNode> widened = IntStream.range(0, inputs.size())
                .mapToObj(input -> withKeys(input, layout))
                .toList();
        RelNode join = new MultiwayJoin(
                widened,
                keys.stream()
                        .map(key -> key.stream().map(layout::indexOf).sorted().toList())
                        .toList(),
                moved(checks, layout),
                lookup);
        return Rexes.project(Rexes.filter(join, moved(above, layout)), moved(columns, layout), names);
    }

    private RelNode withKeys(int number, List<RexNode> layout) {
        RelNode input = inputs.get(number);
        int offset = owners.indexOf(number);
        List<RexNode> projects =
                new ArrayList<>(input.getCluster().getRexBuilder().identityProjects(input.getRowType()));
        List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
        keys.stream()
                .flatMap(List::stream)
                .filter(key -> inputOf(key) == number && !(key instanceof RexInputRef))
                .forEach(key -> {
                    projects.add(Rexes.renumber(key, column -> column - offset));
                    names.add("key");
                });
        projects.forEach(each -> layout.add(Rexes.renumber(each, column -> column + offset)));
        return projects.size() == Rexes.width(input) ? input : Rexes.project(input, projects, names);
    }

    private static List<RexNode> moved(List<RexNode> expressions, List<RexNode> layout) {
        List<Integer> places = IntStream.range(0, layout.size())
                .filter(place -> layout.get(place) instanceof RexInputRef)
                .boxed()
                .toList();
        return expressions.stream()
                .map(each -> Rexes.renumber(each, places::get))
                .toList();
    }
}
