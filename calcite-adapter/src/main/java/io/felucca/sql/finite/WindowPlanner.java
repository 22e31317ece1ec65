package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.planner.rel.Over;
import io.felucca.runtime.over.OverWindow;
import io.felucca.sql.aggregate.OverLayout;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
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
        ImmutableBitSet kept = Draft.used(List.copyOf(fields.values()));
        Draft draft = planner.plan(input, List.of(), kept);
        for (List<RexOver> calls : Over.byWindow(List.copyOf(results.keySet()))) {
            List<Integer> added = calls.stream().map(results::get).toList();
            draft = window(draft, kept, calls, added);
            kept = kept.union(ImmutableBitSet.of(added));
        }
        return draft.project(rewritten);
    }

    private Draft window(Draft draft, ImmutableBitSet kept, List<RexOver> calls, List<Integer> added) {
        OverLayout layout = new OverLayout(builder, List.of());
        OverWindow window = layout.window(calls, OverWindow.Arrival.LAST);
        Map<Integer, Integer> positions = new HashMap<>();
        kept.forEach(field ->
                positions.put(field, layout.place(draft.refs(List.of(field)).get(0))));
        List<RexNode> columns = layout.columns();
        window.order().forEach(key -> RowOrder.requireOrdered(Draft.type(columns.get(key.column()))));
        for (int i = 0; i < added.size(); i++) {
            positions.put(added.get(i), columns.size() + i);
        }
        List<Field> fields = calls.stream()
                .map(call -> new Field(call.getAggOperator().getName().replace("$SUM0", "SUM"), Draft.type(call), true))
                .toList();
        return Draft.of(builder, new WindowOperator(draft.build(columns), window, fields), positions);
    }
}
