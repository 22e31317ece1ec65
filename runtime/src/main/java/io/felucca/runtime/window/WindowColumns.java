package io.felucca.runtime.window;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.operator.Changes;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.OperatorSpec;
import io.felucca.runtime.operator.Round;
import io.felucca.value.Footprint;
import io.felucca.value.Texts;
import io.felucca.value.Timestamps;
import java.util.List;

/**
 * Repeats each change for every window that holds its row's time, with that window's start and end: TUMBLE and HOP. It
 * keeps nothing. A row whose time is NULL is in no window.
 *
 * <pre>
 * size 20, slide 10:   in  +a(15)
 *                      out +(a, 0, 20) +(a, 10, 30)
 * </pre>
 */
public final class WindowColumns implements Operator {
    /** The output's columns, of which the last two are the bounds; the column that has the time; and the windows. */
    public record Spec(List<Type> types, int time, Period period) implements OperatorSpec {
        @Override
        public Operator create(Bindings bindings) {
            return new WindowColumns(this);
        }
    }

    private final Spec spec;
    private final Batch out;

    private WindowColumns(Spec spec) {
        this.spec = spec;
        out = new Batch(spec.types(), 0);
    }

    @Override
    public Batch process(Round round, Batch[] inputs) {
        Batch in = inputs[0];
        Column times = in.column(spec.time());
        out.clear();
        for (int row = 0; row < in.size(); row++) {
            int first = out.size();
            try {
                addWindows(out, in, row, times, spec.period());
            } catch (FeluccaException e) {
                round.reject(in.ops()[row], in.steps()[row], Texts.row(in, row), e);
            }
            Changes.stamp(out, first, in.ops()[row], in.times()[row], in.steps()[row]);
            round.checkSpace(Footprint.arrays(out));
        }
        return out;
    }

    /** Adds a row once for each of its windows. */
    public static void addWindows(Batch out, Batch in, int row, Column times, Period period) {
        if (times.isNull(row)) {
            return;
        }
        long time = Timestamps.inRange(times.getLong(row));
        for (long end = period.boundaryAfter(time); period.startOf(end) <= time; end = period.boundaryAfter(end)) {
            add(out, in, row, period.startOf(end), end);
        }
    }

    /** Adds a row with these bounds. */
    public static void add(Batch out, Batch in, int row, long start, long end) {
        int at = out.addRow();
        for (int column = 0; column < in.width(); column++) {
            out.column(column).copy(at, in.column(column), row);
        }
        out.column(in.width()).setLong(at, start);
        out.column(in.width() + 1).setLong(at, end);
    }
}
