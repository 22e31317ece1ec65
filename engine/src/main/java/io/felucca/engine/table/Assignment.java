package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.value.Conversions;
import java.util.List;

/** Converts a query's values to the types of the columns that they go into. */
public final class Assignment {
    private Assignment() {}

    /** Plain rows in the fields' types. A column that has its type already is shared, not copied. */
    public static Batch convert(Batch rows, List<Field> fields) {
        Column[] columns = new Column[fields.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = convert(rows.column(i), rows.size(), fields.get(i));
        }
        return new Batch(columns, rows.size());
    }

    public static Column convert(Column column, int size, Field field) {
        if (column.type().equals(field.type())) {
            return column;
        }
        Column converted = new Column(field.type(), size);
        try {
            for (int row = 0; row < size; row++) {
                Object value = column.get(row);
                converted.set(row, value == null ? null : Conversions.assign(value, column.type(), field.type()));
            }
        } catch (FeluccaException e) {
            throw e.at("column " + field.name());
        }
        return converted;
    }
}
