package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import java.util.ArrayList;
import java.util.List;

/** A row for each position in a row's arrays, with NULL where an array is shorter than the others. */
record UnnestOperator(Operator input, List<Field> fields, boolean numbered) implements Operator {
    @Override
    public Description describe() {
        return new Description("Unnest " + String.join(", ", input.names()), input);
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.map(frame, input, memory -> this::unnest);
    }

    private Batch unnest(Batch arrays) {
        Batch out = new Batch(types(), 0);
        for (int row = 0; row < arrays.size(); row++) {
            List<List<?>> lists = new ArrayList<>();
            for (Object array : Rows.values(arrays, row, 0, arrays.width())) {
                lists.add(array == null ? List.of() : (List<?>) array);
            }
            int longest = lists.stream().mapToInt(List::size).max().orElse(0);
            for (int position = 0; position < longest; position++) {
                int at = out.addRow();
                for (int i = 0; i < lists.size(); i++) {
                    out.column(i)
                            .set(
                                    at,
                                    position < lists.get(i).size()
                                            ? lists.get(i).get(position)
                                            : null);
                }
                if (numbered) {
                    out.column(lists.size()).setLong(at, position + 1L);
                }
            }
        }
        return out;
    }
}
