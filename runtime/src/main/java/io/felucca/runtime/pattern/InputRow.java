package io.felucca.runtime.pattern;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Op;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Footprint;
import io.felucca.value.SortKey;
import io.felucca.value.Texts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of a pattern's input. */
final class InputRow {
    private static final int BYTES = 160;
    private static final int BYTES_PER_VALUE = 28;

    final @Nullable Object[] values;

    /** What WITHIN measures, or {@link Batch#NO_TIME}. */
    final long time;

    /** Its place in the order of arrival. */
    final long serial;

    /** With what a matcher holds for it. */
    final long bytes;

    /** Whether an expression has failed on it. It may be matched many times, but is one dead letter. */
    boolean rejected;

    InputRow(Recognition spec, Batch rows, int row, long serial) {
        this.serial = serial;
        values = valuesOf(rows, row);
        Column times =
                spec.within() == 0 ? null : rows.column(spec.order().get(0).column());
        time = times == null || times.isNull(row) ? Batch.NO_TIME : times.getLong(row);
        bytes = BYTES + (long) BYTES_PER_VALUE * values.length + Footprint.objects(rows, row, row + 1);
    }

    static @Nullable Object[] valuesOf(Batch rows, int row) {
        @Nullable Object[] values = new Object[rows.width()];
        for (int i = 0; i < values.length; i++) {
            values[i] = rows.column(i).get(row);
        }
        return values;
    }

    /** Sets a row of a batch's leading columns. */
    static void write(@Nullable Object[] values, Batch out, int row) {
        for (int i = 0; i < values.length; i++) {
            out.column(i).set(row, values[i]);
        }
    }

    /** The partition of a row of input or of output. */
    static List<@Nullable Object> key(Recognition spec, @Nullable Object[] values) {
        return Arrays.asList(Arrays.copyOf(values, spec.keys()));
    }

    /** By ORDER BY, and then by arrival. */
    static Comparator<InputRow> order(Recognition spec) {
        return (a, b) -> {
            for (SortKey key : spec.order()) {
                int order = key.compare(a.values[key.column()], b.values[key.column()]);
                if (order != 0) {
                    return order;
                }
            }
            return Long.compare(a.serial, b.serial);
        };
    }

    /** Adds this to a saved state, with its serial as its step. */
    void saveTo(Batch state) {
        write(values, state, state.addChange(rejected ? Op.DELETE : Op.INSERT, time, serial));
    }

    static InputRow restore(Recognition spec, Batch state, int row) {
        InputRow restored = new InputRow(spec, state, row, state.steps()[row]);
        restored.rejected = state.ops()[row] == Op.DELETE;
        return restored;
    }

    /** Has a round fail on this row, or divert it, unless that has been done. */
    void reject(Round round, long step, RuntimeException cause) {
        if (!rejected) {
            rejected = true;
            round.reject(
                    Op.INSERT,
                    step,
                    Arrays.stream(values).map(Texts::quote).collect(Collectors.joining(", ", "(", ")")),
                    cause);
        }
    }
}
