package io.felucca.runtime.predicate;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.Calculation;
import io.felucca.value.Timestamps;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Works out, for each row of a batch, the value of a {@link ClockCondition} at all times. It finds the times around
 * which a comparison can change, and evaluates the condition just before, at and just after them. The outcome depends
 * on the row alone, so a row that fails as it enters also fails as it leaves.
 *
 * <pre>
 * NOW() BETWEEN 5 AND 9:   tried at   no clock  4      5     6     9     10
 *                          value      UNKNOWN   FALSE  TRUE  TRUE  TRUE  FALSE
 * </pre>
 */
final class Timetable {
    static final byte FALSE = 0;
    static final byte TRUE = 1;
    static final byte UNKNOWN = 2;

    static final long[] NO_CHANGES = {};

    /** The rows on which the condition fails at some time. */
    private final BitSet failed = new BitSet();

    private final Calculation test;
    private final Batch results = new Batch(List.of(Type.BOOLEAN), 0);
    private final List<Crossings> comparisons;

    /** How many times are tried for each row: no clock, one before all crossings, and two for each crossing. */
    private final int stride;

    private long[] times = {};
    private byte[] values = {};
    private int[] counts = {};
    private int[] selected = {};
    private long[] tried = {};

    Timetable(ClockCondition condition, Bindings bindings) {
        test = condition.test().instantiate(bindings);
        comparisons = condition.comparisons().stream()
                .map(comparison -> new Crossings(comparison, bindings))
                .toList();
        stride = 2
                + 2
                        * condition.comparisons().stream()
                                .mapToInt(ClockCondition.Comparison::mostCrossings)
                                .sum();
    }

    /** The time of a change that {@link #changesAfter} gave. */
    static long timeOf(long change) {
        return change >> 2;
    }

    static byte valueOf(long change) {
        return (byte) (change & 3);
    }

    /** Makes the tables for these rows, and tells {@code failures} once of each row that has none. */
    void read(Batch rows, Calculation.Failures failures) {
        int size = rows.size();
        failed.clear();
        if (size == 0) {
            return;
        }
        if (tried.length < size) {
            tried = new long[size];
            times = new long[Math.multiplyExact(size, stride)];
            values = new byte[times.length];
            counts = new int[size];
            selected = new int[size];
        }
        Arrays.fill(counts, 0, size, 2);
        comparisons.forEach(comparison -> comparison.addTimes(rows));
        for (int row = 0; row < size; row++) {
            orderTimes(row * stride, counts[row]);
        }
        Column[] columns = new Column[rows.width()];
        Arrays.setAll(columns, rows::column);
        Batch atTime = new Batch(columns, size, rows.ops(), tried, rows.steps());
        for (int place = 0; place < stride; place++) {
            evaluate(atTime, place, failures);
        }
    }

    private void orderTimes(int first, int count) {
        Arrays.sort(times, first + 2, first + count);
        times[first] = Batch.NO_TIME;
        times[first + 1] = count == 2 ? 0 : Math.max(Timestamps.MIN, times[first + 2] - 1);
        Arrays.fill(times, first + count, first + stride, times[first + count - 1]);
    }

    private void evaluate(Batch atTime, int place, Calculation.Failures failures) {
        for (int row = 0; row < atTime.size(); row++) {
            tried[row] = times[row * stride + place];
        }
        results.clear();
        results.reserve(atTime.size());
        results.setSize(test.apply(atTime, results, selected, (row, cause) -> {
            if (!failed.get(row)) {
                failed.set(row);
                failures.failed(row, cause);
            }
        }));
        Column result = results.column(0);
        for (int i = 0; i < results.size(); i++) {
            values[selected[i] * stride + place] = result.isNull(i) ? UNKNOWN : (byte) result.getLong(i);
        }
    }

    boolean hasFailed(int row) {
        return failed.get(row);
    }

    byte valueAt(int row, long time) {
        return values[placeAt(row, time)];
    }

    /** The value that a row keeps after its last change. */
    byte lastValue(int row) {
        return values[(row + 1) * stride - 1];
    }

    /** A row's later changes of value, in order. */
    long[] changesAfter(int row, long time) {
        int from = placeAt(row, time);
        int end = (row + 1) * stride;
        int count = 0;
        for (int place = from + 1; place < end; place++) {
            count += values[place] == values[place - 1] ? 0 : 1;
        }
        long[] changes = count == 0 ? NO_CHANGES : new long[count];
        for (int place = from + 1, next = 0; next < count; place++) {
            if (values[place] != values[place - 1]) {
                changes[next++] = (place == row * stride + 1 ? Timestamps.MIN : times[place]) << 2 | values[place];
            }
        }
        return changes;
    }

    private int placeAt(int row, long time) {
        int place = row * stride;
        if (time == Batch.NO_TIME) {
            return place;
        }
        do {
            place++;
        } while (place + 1 < (row + 1) * stride && times[place + 1] <= time);
        return place;
    }

    /** Finds the times around which one comparison can change. */
    private final class Crossings {
        private final List<ClockCondition.Step> steps;
        private final Calculation calculation;
        private final Batch operands;
        private long[] found;
        private long[] next;

        Crossings(ClockCondition.Comparison comparison, Bindings bindings) {
            steps = comparison.steps();
            calculation = comparison.operands().instantiate(bindings);
            operands = new Batch(comparison.types(), 0);
            found = new long[comparison.mostCrossings()];
            next = new long[found.length];
        }

        void addTimes(Batch rows) {
            operands.clear();
            operands.reserve(rows.size());
            // An operand that fails is an error only if the condition gets as far as it, which the test will show.
            operands.setSize(calculation.apply(rows, operands, selected, (row, cause) -> {}));
            for (int i = 0; i < operands.size(); i++) {
                int row = selected[i];
                for (int count = solve(i); count > 0; count--) {
                    long time = found[count - 1];
                    if (time >= Timestamps.MIN && time <= Timestamps.MAX) {
                        times[row * stride + counts[row]++] = time;
                        times[row * stride + counts[row]++] = Math.min(time + 1, Timestamps.MAX);
                    }
                }
            }
        }

        /** Puts a row's crossings in {@code found}, and returns how many there are. */
        private int solve(int row) {
            for (int column = 0; column < operands.width(); column++) {
                if (operands.column(column).isNull(row)) {
                    return 0;
                }
            }
            found[0] = operands.column(0).getLong(row);
            int count = 1;
            try {
                for (int i = 0; i < steps.size(); i++) {
                    ClockCondition.Step step = steps.get(i);
                    for (int each = 0; each < count; each++) {
                        step.invert(found[each], operands.column(i + 1).getLong(row), next, each * step.crossings);
                    }
                    count *= step.crossings;
                    long[] spare = found;
                    found = next;
                    next = spare;
                }
            } catch (ArithmeticException | DateTimeException outOfReach) {
                return 0;
            }
            return count;
        }
    }
}
