package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.sql.finite.aggregate.AggregateFunction;
import io.felucca.sql.types.Collations;
import io.felucca.sql.types.Types;
import io.felucca.value.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Plans a projection that has OVER in it, as one operator for each distinct window. */
final class WindowPlanner {
    private final RelPlanner planner;
    private final RexBuilder builder;

    /** The field, numbered after those of the input, that each call's result is in. */
    private final Map<RexOver, Integer> results = new LinkedHashMap<>();

    WindowPlanner(RelPlanner planner) {
        this.planner = planner;
        this.builder = planner.level().builder();
    }

    Draft plan(RelNode input, Map<Integer, RexNode> fields) {
        int width = input.getRowType().getFieldCount();
        Map<Integer, RexNode> rewritten = new TreeMap<>();
        fields.forEach((field, expression) -> rewritten.put(field, expression.accept(new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                return new RexInputRef(results.computeIfAbsent(over, key -> width + results.size()), over.getType());
            }
        })));
        Map<RexWindow, List<RexOver>> windows = new LinkedHashMap<>();
        results.keySet()
                .forEach(over -> windows.computeIfAbsent(over.getWindow(), key -> new ArrayList<>())
                        .add(over));
        ImmutableBitSet kept = Draft.used(List.copyOf(fields.values()));
        Draft draft = planner.plan(input, List.of(), kept);
        for (Map.Entry<RexWindow, List<RexOver>> window : windows.entrySet()) {
            List<Integer> added = window.getValue().stream().map(results::get).toList();
            draft = window(draft, kept, window.getKey(), window.getValue(), added);
            kept = kept.union(ImmutableBitSet.of(added));
        }
        return draft.project(rewritten);
    }

    private Draft window(
            Draft draft, ImmutableBitSet kept, RexWindow window, List<RexOver> calls, List<Integer> added) {
        List<RexNode> columns = new ArrayList<>(window.partitionKeys);
        List<SortKey> order = new ArrayList<>();
        for (RexFieldCollation key : window.orderKeys) {
            RowOrder.requireOrdered(Draft.type(key.getKey()));
            order.add(Collations.key(place(columns, key.getKey()), key.getDirection(), key.getNullDirection()));
        }
        WindowFrame frame = new WindowFrame(
                window.isRows(),
                edge(window, window.getLowerBound(), columns),
                edge(window, window.getUpperBound(), columns),
                window.getExclude());
        List<WindowFunction> functions = new ArrayList<>();
        calls.forEach(call -> functions.add(function(call, columns)));
        Map<Integer, Integer> positions = new HashMap<>();
        kept.forEach(field ->
                positions.put(field, place(columns, draft.refs(List.of(field)).get(0))));
        for (int i = 0; i < added.size(); i++) {
            positions.put(added.get(i), columns.size() + i);
        }
        Operator operator = new WindowOperator(
                draft.build(columns), window.partitionKeys.size(), new RowOrder(order), frame, functions);
        return Draft.of(builder, operator, positions);
    }

    /** The number of the column that has an expression, which is added if none does. */
    private static int place(List<RexNode> columns, RexNode expression) {
        if (!columns.contains(expression)) {
            columns.add(expression);
        }
        return columns.indexOf(expression);
    }

    private WindowFunction function(RexOver call, List<RexNode> columns) {
        Type result = Draft.type(call);
        SqlKind kind = call.getAggOperator().getKind();
        boolean positional = WindowFunction.POSITIONAL.contains(kind);
        List<Integer> arguments = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            boolean returned = positional && kind != SqlKind.NTILE && arguments.size() != 1;
            arguments.add(place(columns, returned ? Draft.as(builder, operand, result) : operand));
        }
        AggregateFunction aggregate = positional
                ? null
                : new AggregateFunction(
                        call.getAggOperator(),
                        Draft.types(call.getOperands()),
                        result,
                        call.isDistinct(),
                        call.ignoreNulls(),
                        List.of());
        Field field = new Field(call.getAggOperator().getName().replace("$SUM0", "SUM"), result, true);
        return new WindowFunction(field, kind, aggregate, arguments, call.ignoreNulls());
    }

    private WindowFrame.Edge edge(RexWindow window, RexWindowBound bound, List<RexNode> columns) {
        RexNode offset = bound.getOffset();
        if (bound.isUnbounded()) {
            return new WindowFrame.Unbounded(bound.isPreceding());
        } else if (offset == null) {
            return new WindowFrame.CurrentRow();
        } else if (window.isRows()) {
            return new WindowFrame.RowsAway(
                    place(columns, Draft.as(builder, offset, Type.BIGINT)), bound.isPreceding());
        }
        RexFieldCollation order = window.orderKeys.get(0);
        Type own = Draft.type(order.getKey());
        Type distance = Draft.type(offset);
        // Wide enough that the limit cannot overflow where the key is near the end of its type.
        Type wide = SqlTypeUtil.isInterval(offset.getType())
                ? Type.TIMESTAMP
                : own.isFloatingPoint() || distance.isFloatingPoint()
                        ? Type.DOUBLE
                        : Type.decimal(Types.MAX_DIGITS, Math.max(own.scale(), distance.scale()));
        RexNode key = Draft.as(builder, order.getKey(), wide);
        boolean lower = bound.isPreceding() != order.getDirection().isDescending();
        RexNode limit = builder.makeCall(
                Types.toCalcite(wide, true),
                lower ? SqlStdOperatorTable.MINUS : SqlStdOperatorTable.PLUS,
                List.of(key, offset));
        return new WindowFrame.ValueAway(place(columns, key), place(columns, limit));
    }
}
