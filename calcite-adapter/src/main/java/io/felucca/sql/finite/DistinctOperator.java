package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import java.util.List;

/** Passes on each row the first time that it comes. */
record DistinctOperator(Operator input) implements Operator {
    @Override
    public List<Field> fields() {
        return input.fields();
    }

    @Override
    public Description describe() {
        return new Description("Distinct", input);
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.map(frame, input, memory -> {
            Keys seen = new Keys(types(), memory);
            return seen::addNew;
        });
    }
}
