package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Picks and reorders columns, without copying them. */
record ColumnsOperator(Operator input, List<Integer> columns) implements Operator {
    @Override
    public List<Field> fields() {
        return columns.stream().map(input.fields()::get).toList();
    }

    @Override
    public Description describe() {
        return input.describe();
    }

    @Override
    public boolean searchesSimilar() {
        return input.searchesSimilar();
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.map(frame, input, memory -> batch -> Rows.columns(batch, columns));
    }

    @Override
    public Optional<Function<Collection<Object>, Operator>> indexOn(int column) {
        return input.indexOn(columns.get(column))
                .map(index -> index.andThen(found -> new ColumnsOperator(found, columns)));
    }
}
