package io.felucca.storage.row;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.value.Footprint;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table and its hidden id. Each <em>cell</em> is what a {@link Column} holds: the {@code Long} in a
 * primitive column's slot, any other column's object, or null. Equal values have equal cells. A row never changes.
 */
public final class Row {
    private final long id;
    private final @Nullable Object[] cells;

    /** Takes over the array. */
    public Row(long id, @Nullable Object[] cells) {
        this.id = id;
        this.cells = cells;
    }

    /** The first {@code width} columns of a batch's row. */
    public static Row of(long id, Batch batch, int row, int width) {
        @Nullable Object[] cells = new Object[width];
        for (int i = 0; i < width; i++) {
            cells[i] = cell(batch.column(i), row);
        }
        return new Row(id, cells);
    }

    public static @Nullable Object cell(Column column, int row) {
        if (!column.isPrimitive()) {
            return column.objects()[row];
        }
        return column.isNull(row) ? null : Long.valueOf(column.getLong(row));
    }

    /** The cell for a value of the Java class of its {@link Type.Kind}. */
    public static Object toCell(Object value, Type type) {
        Column slot = new Column(type, 1);
        slot.set(0, value);
        return Objects.requireNonNull(cell(slot, 0));
    }

    /** The reverse of {@link #toCell}. */
    public static @Nullable Object toValue(@Nullable Object cell, Type type) {
        return cell != null && type.isPrimitive() ? new Column(type, new long[] {(Long) cell}).get(0) : cell;
    }

    /** A number whose order is SQL's order of a primitive type's cells. Applied twice, it gives the cell back. */
    public static long rank(long cell, Type type) {
        return type.isFloatingPoint() ? Ordering.sortable(cell) : cell;
    }

    /** The rows that are left when each of {@code others} has taken out one with equal cells. */
    public static List<Row> without(List<Row> rows, List<Row> others) {
        if (rows.isEmpty() || others.isEmpty()) {
            return rows;
        }
        Map<List<@Nullable Object>, Integer> counts = new HashMap<>();
        others.forEach(other -> counts.merge(other.cells(), 1, Integer::sum));
        List<Row> left = new ArrayList<>();
        for (Row row : rows) {
            if (counts.computeIfPresent(row.cells(), (cells, count) -> count == 0 ? null : count - 1) == null) {
                left.add(row);
            }
        }
        return left;
    }

    public long id() {
        return id;
    }

    public @Nullable Object get(int column) {
        return cells[column];
    }

    /** The cells, as a list that is equal to another row's just when their values are. */
    public List<@Nullable Object> cells() {
        return Collections.unmodifiableList(Arrays.asList(cells));
    }

    public Row withId(long newId) {
        return new Row(newId, cells);
    }

    /** Something to hash for the cells of some columns; null if any is NULL, as such a key equals no other. */
    public @Nullable Object key(List<Integer> columns) {
        if (columns.size() == 1) {
            return cells[columns.get(0)];
        }
        List<Object> key = new ArrayList<>(columns.size());
        for (int column : columns) {
            Object cell = cells[column];
            if (cell == null) {
                return null;
            }
            key.add(cell);
        }
        return key;
    }

    public void copyTo(int column, Column target, int row) {
        Object cell = cells[column];
        if (cell != null && target.isPrimitive()) {
            target.setLong(row, (Long) cell);
        } else {
            target.set(row, cell);
        }
    }

    public void copyTo(Batch target, int row) {
        for (int i = 0; i < cells.length; i++) {
            copyTo(i, target.column(i), row);
        }
    }

    /** About how much heap the row holds. */
    public long bytes() {
        long total = 40L + 4L * cells.length;
        for (Object cell : cells) {
            total += cell instanceof Long ? 16 : Footprint.of(cell);
        }
        return total;
    }
}
