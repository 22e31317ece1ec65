package io.felucca.api;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A mutable array of values of one type; the {@link Batch} that holds it says how many are in use.
 *
 * <p>There are only two layouts, so code that moves, hashes or compares rows has two cases. A primitive type is a
 * {@code long[]}, with a null mask from the first NULL on; the slot of a NULL holds 0. Any other type is an
 * {@code Object[]}. {@link Type.Kind} gives each type's form.
 */
public final class Column {
    private static final long[] NO_LONGS = {};
    private static final Object[] NO_OBJECTS = {};

    private final Type type;
    private final boolean primitive;
    private long[] longs = NO_LONGS;
    private @Nullable Object[] objects = NO_OBJECTS;
    private boolean @Nullable [] nulls;

    public Column(Type type, int capacity) {
        this.type = type;
        this.primitive = type.isPrimitive();
        if (primitive) {
            longs = new long[capacity];
        } else {
            objects = new Object[capacity];
        }
    }

    /** A primitive column with no NULLs, over an existing array. */
    public Column(Type type, long[] values) {
        this.type = type;
        this.primitive = true;
        this.longs = values;
    }

    /** A double as a column holds it. There is one zero and one NaN, so that equal values have equal bits. */
    public static long bits(double value) {
        return Double.doubleToLongBits(value + 0.0);
    }

    public Type type() {
        return type;
    }

    public boolean isPrimitive() {
        return primitive;
    }

    public int capacity() {
        return primitive ? longs.length : objects.length;
    }

    /** A primitive column's array, until it next grows. */
    public long[] longs() {
        return longs;
    }

    /** Any other column's array, until it next grows. */
    public @Nullable Object[] objects() {
        return objects;
    }

    /** A primitive column's null mask, or null if it has held no NULL since it was cleared. */
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    public boolean isNull(int row) {
        return primitive ? nulls != null && nulls[row] : objects[row] == null;
    }

    public long getLong(int row) {
        return longs[row];
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(longs[row]);
    }

    /** The value as the Java class of its {@link Type.Kind}. */
    public @Nullable Object get(int row) {
        if (!primitive) {
            return objects[row];
        }
        if (isNull(row)) {
            return null;
        }
        long value = longs[row];
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case REAL, DOUBLE -> Double.longBitsToDouble(value);
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> LocalTime.ofNanoOfDay(value * 1_000_000);
            case TIMESTAMP -> Instant.ofEpochMilli(value);
            case INTERVAL_MONTHS -> Period.ofMonths(Math.toIntExact(value)).normalized();
            case INTERVAL_MILLIS -> Duration.ofMillis(value);
            default -> value;
        };
    }

    public void setLong(int row, long value) {
        longs[row] = value;
        if (nulls != null) {
            nulls[row] = false;
        }
    }

    public void setDouble(int row, double value) {
        setLong(row, bits(value));
    }

    public void setNull(int row) {
        if (primitive) {
            longs[row] = 0;
            mask()[row] = true;
        } else {
            objects[row] = null;
        }
    }

    /** Stores a value that is already of the Java class of this column's {@link Type.Kind}. */
    public void set(int row, @Nullable Object value) {
        if (!primitive) {
            objects[row] = value;
        } else if (value == null) {
            setNull(row);
        } else {
            setLong(
                    row,
                    switch (type.kind()) {
                        case BOOLEAN -> (Boolean) value ? 1 : 0;
                        case REAL, DOUBLE -> bits((Double) value);
                        case DATE -> ((LocalDate) value).toEpochDay();
                        case TIME -> ((LocalTime) value).toNanoOfDay() / 1_000_000;
                        case TIMESTAMP -> ((Instant) value).toEpochMilli();
                        case INTERVAL_MONTHS -> ((Period) value).toTotalMonths();
                        case INTERVAL_MILLIS -> ((Duration) value).toMillis();
                        default -> (Long) value;
                    });
        }
    }

    /** Copies one value from a column of the same type. */
    public void copy(int row, Column from, int fromRow) {
        if (!primitive) {
            objects[row] = from.objects[fromRow];
        } else if (from.nulls != null && from.nulls[fromRow]) {
            setNull(row);
        } else {
            setLong(row, from.longs[fromRow]);
        }
    }

    /** Copies {@code count} consecutive values. */
    public void copy(int row, Column from, int fromRow, int count) {
        if (!primitive) {
            System.arraycopy(from.objects, fromRow, objects, row, count);
            return;
        }
        System.arraycopy(from.longs, fromRow, longs, row, count);
        if (from.nulls != null) {
            System.arraycopy(from.nulls, fromRow, mask(), row, count);
        } else if (nulls != null) {
            Arrays.fill(nulls, row, row + count, false);
        }
    }

    /** Copies the values at the first {@code count} of {@code fromRows} to consecutive rows. */
    public void gather(int row, Column from, int[] fromRows, int count) {
        if (!primitive) {
            for (int i = 0; i < count; i++) {
                objects[row + i] = from.objects[fromRows[i]];
            }
            return;
        }
        long[] source = from.longs;
        long[] target = longs;
        for (int i = 0; i < count; i++) {
            target[row + i] = source[fromRows[i]];
        }
        boolean[] sourceNulls = from.nulls;
        if (sourceNulls != null) {
            boolean[] targetNulls = mask();
            for (int i = 0; i < count; i++) {
                targetNulls[row + i] = sourceNulls[fromRows[i]];
            }
        } else if (nulls != null) {
            Arrays.fill(nulls, row, row + count, false);
        }
    }

    /** Whether two values of one type are not distinct: NULL equals NULL, and NaN equals NaN. */
    public boolean sameValue(int row, Column other, int otherRow) {
        if (!primitive) {
            return Objects.equals(objects[row], other.objects[otherRow]);
        }
        return longs[row] == other.longs[otherRow] && isNull(row) == other.isNull(otherRow);
    }

    /** A copy of the first {@code count} values. */
    public Column copyOf(int count) {
        if (!primitive) {
            Column copy = new Column(type, count);
            copy.copy(0, this, 0, count);
            return copy;
        }
        Column copy = new Column(type, Arrays.copyOf(longs, count));
        copy.nulls = nulls == null ? null : Arrays.copyOf(nulls, count);
        return copy;
    }

    /** Changes the capacity, keeping the values that fit. */
    public void resize(int capacity) {
        if (!primitive) {
            objects = Arrays.copyOf(objects, capacity);
            return;
        }
        longs = Arrays.copyOf(longs, capacity);
        if (nulls != null) {
            nulls = Arrays.copyOf(nulls, capacity);
        }
    }

    /** Readies the column for new values, letting go of the objects in its first {@code used} rows. */
    public void clear(int used) {
        if (primitive) {
            nulls = null;
        } else {
            Arrays.fill(objects, 0, used, null);
        }
    }

    private boolean[] mask() {
        if (nulls == null) {
            nulls = new boolean[longs.length];
        }
        return nulls;
    }
}
