package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.KeyTable;
import io.felucca.runtime.state.RowHash;
import io.felucca.runtime.window.Period;
import io.felucca.runtime.window.WindowColumns;
import io.felucca.value.Timestamps;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** TUMBLE, HOP and SESSION. A row whose time is NULL is in no window. */
record WindowTableOperator(Operator input, List<Field> fields, int time, WindowSpec.Reporting windows)
        implements Operator {
    @Override
    public Description describe() {
        String kind = windows instanceof WindowSpec.Session ? "session" : "windows";
        return new Description(
                "Each row with its " + kind + " of " + input.names().get(time), input);
    }

    @Override
    public Batches open(Frame frame) {
        return windows instanceof WindowSpec.Periodic periodic
                ? hop(frame, Period.fixed(periodic.range(), periodic.slide(), periodic.offset()))
                : Reading.deferred(frame, memory -> sessions(frame, memory, (WindowSpec.Session) windows));
    }

    private Batches hop(Frame frame, Period period) {
        return new Reading(frame) {
            private final Batches batches = own(input.open(frame));
            private @Nullable Batch rows;
            private int next;

            @Override
            @Nullable
            Batch produce() {
                if (rows == null || next == rows.size()) {
                    rows = batches.next();
                    next = 0;
                }
                if (rows == null) {
                    return null;
                }
                Batch out = new Batch(types(), 0);
                while (next < rows.size() && out.size() < BATCH_ROWS) {
                    WindowColumns.addWindows(out, rows, next++, rows.column(time), period);
                }
                return out;
            }
        };
    }

    private Batches sessions(Frame frame, Run.Allowance memory, WindowSpec.Session spec) {
        Batch rows = new Batch(input.types(), 0);
        frame.read(
                input,
                batch -> Rows.keep(
                        rows, Rows.where(batch, row -> !batch.column(time).isNull(row)), memory));
        int[] partitions = new int[rows.size()];
        new KeyTable(spec.keys().stream().map(input.types()::get).toList())
                .assign(rows, Ints.toArray(spec.keys()), 0, rows.size(), partitions);
        long[] times = rows.column(time).longs();
        int[] order = IntStream.range(0, rows.size())
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(row -> partitions[row]).thenComparingLong(row -> times[row]))
                .mapToInt(Integer::intValue)
                .toArray();
        memory.take(Rows.bytes(rows, 0, rows.size()));
        Batch out = new Batch(types(), rows.size());
        for (int first = 0, last = 0; first < order.length; first = ++last) {
            frame.checkCancelled();
            long end = Timestamps.inRange(times[order[first]]) + spec.gap();
            while (last + 1 < order.length
                    && partitions[order[last + 1]] == partitions[order[first]]
                    && times[order[last + 1]] < end) {
                end = times[order[++last]] + spec.gap();
            }
            for (int i = first; i <= last; i++) {
                WindowColumns.add(out, rows, order[i], times[order[first]], end);
            }
        }
        return Reading.of(frame, out, RowHash.allOf(out.size()));
    }
}
