package io.felucca.api;

import java.util.Arrays;
import java.util.List;

/**
 * Rows held column by column. A batch is mutable and not thread-safe: whoever hands one over to be kept must not write
 * to it again, and whoever is handed one only reads it.
 *
 * <p>A batch of <em>changes</em> also has an {@link Op}, a time and a step for each row. A batch of plain rows never
 * asks for those arrays, and so does not pay for them.
 */
public final class Batch {
    /** The time of a change made before there is a clock, and the watermark of a stream that has none. */
    public static final long NO_TIME = Long.MIN_VALUE;

    private static final byte[] NO_OPS = {};
    private static final long[] NO_LONGS = {};

    private final Column[] columns;
    private byte[] ops = NO_OPS;
    private long[] times = NO_LONGS;
    private long[] steps = NO_LONGS;
    private int capacity;
    private int size;

    /** An empty batch with room for {@code capacity} rows. */
    public Batch(List<Type> types, int capacity) {
        this.columns = new Column[types.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new Column(types.get(i), capacity);
        }
        this.capacity = capacity;
    }

    /** Plain rows over existing columns. */
    public Batch(Column[] columns, int size) {
        this.columns = columns;
        this.capacity = size;
        this.size = size;
    }

    /** Changes over existing arrays, each of which holds at least {@code size} entries. */
    public Batch(Column[] columns, int size, byte[] ops, long[] times, long[] steps) {
        this(columns, size);
        this.ops = ops;
        this.times = times;
        this.steps = steps;
    }

    public int size() {
        return size;
    }

    public int capacity() {
        return capacity;
    }

    public int width() {
        return columns.length;
    }

    public Column column(int index) {
        return columns[index];
    }

    public List<Type> types() {
        return Arrays.stream(columns).map(Column::type).toList();
    }

    /** Each change's {@link Op}, until the batch next grows. */
    public byte[] ops() {
        if (ops.length < capacity) {
            ops = Arrays.copyOf(ops, capacity);
        }
        return ops;
    }

    /** The clock at each change, until the batch next grows. */
    public long[] times() {
        if (times.length < capacity) {
            times = Arrays.copyOf(times, capacity);
        }
        return times;
    }

    /** Each change's step, until the batch next grows. Steps never decrease; their numbers mean nothing more. */
    public long[] steps() {
        if (steps.length < capacity) {
            steps = Arrays.copyOf(steps, capacity);
        }
        return steps;
    }

    /** Whether {@link #ops()} was ever given or asked for. */
    public boolean hasOps() {
        return ops.length > 0;
    }

    /** Whether {@link #times()} was ever given or asked for. */
    public boolean hasTimes() {
        return times.length > 0;
    }

    /** Whether {@link #steps()} was ever given or asked for. */
    public boolean hasSteps() {
        return steps.length > 0;
    }

    /** Makes room for {@code rows} rows in all. */
    public void reserve(int rows) {
        if (rows > capacity) {
            capacity = Math.max(rows, capacity + (capacity >> 1) + 4);
            for (Column column : columns) {
                column.resize(capacity);
            }
        }
    }

    /** Says how many rows are in use, after they were written to the columns. */
    public void setSize(int size) {
        this.size = size;
    }

    /** Adds a row, whose every column the caller then sets, and returns its number. */
    public int addRow() {
        reserve(size + 1);
        return size++;
    }

    /** Adds a change, whose every column the caller then sets, and returns its number. */
    public int addChange(byte op, long time, long step) {
        int row = addRow();
        ops()[row] = op;
        times()[row] = time;
        steps()[row] = step;
        return row;
    }

    /** Sets the columns of a row from a batch whose leading columns have the same types. */
    public void copyRow(int row, Batch from, int fromRow) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].copy(row, from.columns[i], fromRow);
        }
    }

    /** Adds the columns of {@code count} consecutive rows. */
    public void addRows(Batch from, int fromRow, int count) {
        reserve(size + count);
        for (int i = 0; i < columns.length; i++) {
            columns[i].copy(size, from.columns[i], fromRow, count);
        }
        size += count;
    }

    /** Adds the columns and the times of {@code count} consecutive rows. */
    public void addTimedRows(Batch from, int fromRow, int count) {
        int at = size;
        if (count == 1) {
            copyRow(addRow(), from, fromRow);
            times()[at] = from.times()[fromRow];
        } else {
            addRows(from, fromRow, count);
            System.arraycopy(from.times(), fromRow, times(), at, count);
        }
    }

    /** Adds the columns of the rows at the first {@code count} of {@code fromRows}. */
    public void addRows(Batch from, int[] fromRows, int count) {
        reserve(size + count);
        for (int i = 0; i < columns.length; i++) {
            columns[i].gather(size, from.columns[i], fromRows, count);
        }
        size += count;
    }

    /** A copy of the first {@code count} changes, with their ops and times but not their steps. */
    public Batch copyOfChanges(int count) {
        Column[] copies = new Column[columns.length];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = columns[i].copyOf(count);
        }
        return new Batch(copies, count, Arrays.copyOf(ops(), count), Arrays.copyOf(times(), count), NO_LONGS);
    }

    /** Lets go of the objects in a row that is no longer in use. */
    public void releaseObjects(int row) {
        releaseObjects(row, row + 1);
    }

    /** Lets go of the objects in the rows from {@code from} up to {@code to}. */
    public void releaseObjects(int from, int to) {
        for (Column column : columns) {
            if (!column.isPrimitive()) {
                Arrays.fill(column.objects(), from, to, null);
            }
        }
    }

    /** Empties the batch, keeping its arrays. */
    public void clear() {
        for (Column column : columns) {
            column.clear(size);
        }
        size = 0;
    }
}
