package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import java.util.List;
import java.util.stream.IntStream;

/** Rows that are written in the query. */
record ValuesOperator(List<Field> fields, Batch rows) implements Operator {
    /** One row with no columns, on which constant expressions are evaluated. */
    static final ValuesOperator ONE_ROW = new ValuesOperator(List.of(), new Batch(new Column[0], 1));

    @Override
    public Description describe() {
        return new Description("Values, " + rows.size() + (rows.size() == 1 ? " row" : " rows"));
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.of(frame, rows, IntStream.range(0, rows.size()).toArray());
    }
}
