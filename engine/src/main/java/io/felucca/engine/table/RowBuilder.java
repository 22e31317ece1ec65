package io.felucca.engine.table;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.engine.stream.ValueCheck;
import io.felucca.sql.modify.Modification;
import io.felucca.storage.Table;
import io.felucca.storage.definition.ColumnDefinition;
import io.felucca.storage.row.Row;
import io.felucca.value.Conversions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes whole rows of a table, for one run of a statement, from the values that it gives and the columns' defaults. */
final class RowBuilder {
    private final Table table;
    private final List<ColumnDefinition> columns;
    private final Defaults defaults;
    private final Tables.Context context;

    RowBuilder(Table table, Defaults defaults, Tables.Context context) {
        this.table = table;
        this.columns = table.definition().columns();
        this.defaults = defaults;
        this.context = context;
    }

    /** Throws if a statement may not give the column a value. */
    static void requireAssignable(Table table, int index) {
        ColumnDefinition column = table.definition().columns().get(index);
        if (column.identity() != null && column.identity().always()) {
            throw new FeluccaException(
                    SqlState.BAD_SQL,
                    "column " + column.field().name() + " of table " + table.name()
                            + " is GENERATED ALWAYS, and takes no value. Leave it out, or write DEFAULT.");
        }
    }

    /** New rows, from a batch that has some of the columns in their own types. */
    List<Row> complete(List<Integer> given, Batch values) {
        int[] sources = IntStream.range(0, columns.size()).map(given::indexOf).toArray();
        List<Row> rows = new ArrayList<>(values.size());
        for (int row = 0; row < values.size(); row++) {
            @Nullable Object[] cells = new Object[sources.length];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = sources[i] < 0 ? defaultCell(i) : Row.cell(values.column(sources[i]), row);
            }
            rows.add(new Row(0, cells));
        }
        return rows;
    }

    /** A row with the given columns from a batch. The others stay as they were, or in a new row get their defaults. */
    Row overlay(@Nullable Row before, List<Integer> given, Batch values, int row) {
        @Nullable Object[] cells = new Object[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            int source = given.indexOf(i);
            cells[i] = source >= 0
                    ? Row.cell(values.column(source), row)
                    : before == null ? defaultCell(i) : before.get(i);
        }
        return new Row(0, cells);
    }

    /** A row after some assignments. The other columns stay as they were, or in a new row get their defaults. */
    Row assign(@Nullable Row before, List<Modification.Assignment> assignments, Batch values, int row) {
        @Nullable Object[] cells = new Object[columns.size()];
        BitSet assigned = new BitSet();
        for (Modification.Assignment assignment : assignments) {
            int column = assignment.column();
            assigned.set(column);
            cells[column] = assignment.source() == Modification.Assignment.DEFAULT
                    ? defaultCell(column)
                    : convert(values.column(assignment.source()), row, column);
        }
        for (int i = assigned.nextClearBit(0); i < cells.length; i = assigned.nextClearBit(i + 1)) {
            cells[i] = before == null ? defaultCell(i) : before.get(i);
        }
        return new Row(0, cells);
    }

    private @Nullable Object defaultCell(int index) {
        ColumnDefinition column = columns.get(index);
        if (column.identity() != null) {
            return table.nextIdentity();
        }
        if (column.defaultSql() != null) {
            return convert(defaults.evaluate(column.defaultSql(), context), 0, index);
        }
        return column.defaultValue() == null
                ? null
                : Row.toCell(column.defaultValue(), column.field().type());
    }

    private @Nullable Object convert(Column values, int row, int index) {
        Object value = values.get(row);
        Field field = columns.get(index).field();
        return value == null ? null : Row.toCell(checked(value, values.type(), field, context), field.type());
    }

    /** A value in a column's type, vetted as any that enters the database. */
    static Object checked(Object value, Type from, Field field, Tables.Context context) {
        Object converted;
        try {
            converted = Conversions.assign(value, from, field.type());
        } catch (FeluccaException e) {
            throw e.at("column " + field.name());
        }
        if (!field.type().isPrimitive()) {
            Batch one = new Batch(List.of(field.type()), 1);
            one.column(0).set(one.addRow(), converted);
            ValueCheck.ofValues(List.of(field), context.catalog().types(), context.settings())
                    .check(one);
        }
        return converted;
    }
}
