package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import java.util.Iterator;
import java.util.List;

/** UNION ALL. */
record UnionOperator(List<Operator> inputs) implements Operator {
    @Override
    public List<Field> fields() {
        return inputs.get(0).fields();
    }

    @Override
    public Description describe() {
        return new Description("Union all", inputs, List.of());
    }

    @Override
    public Batches open(Frame frame) {
        Iterator<Operator> rest = inputs.iterator();
        return Reading.concat(frame, () -> rest.hasNext() ? frame.open(rest.next()) : null);
    }
}
