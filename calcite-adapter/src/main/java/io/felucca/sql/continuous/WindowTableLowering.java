package io.felucca.sql.continuous;

import io.felucca.api.SqlState;
import io.felucca.planner.rel.WindowSpec;
import io.felucca.planner.rel.WindowTable;
import io.felucca.runtime.window.Period;
import io.felucca.runtime.window.WindowColumns;
import java.util.ArrayList;
import java.util.List;

/** TUMBLE and HOP where nothing waits for their windows to close. */
final class WindowTableLowering implements Lowering<WindowTable> {
    @Override
    public Class<WindowTable> type() {
        return WindowTable.class;
    }

    @Override
    public void check(WindowTable table, Refusals refusals) {
        if (table.windows() instanceof WindowSpec.Session) {
            throw refusals.landmarks()
                    .call("SESSION")
                    .error(
                            SqlState.UNSUPPORTED,
                            "in a continuous query, SESSION must stand in FROM and follow a live stream's own time. Name the stream's watermark column, or ROWTIME, in DESCRIPTOR, and give the stream no window.");
        }
    }

    @Override
    public int compile(WindowTable table, Compilation compilation) {
        Period period = WindowLowering.period((WindowSpec.Periodic) table.windows());
        return compilation.add(
                new WindowColumns.Spec(Compilation.types(table), table.time(), period),
                compilation.compile(table.getInput()));
    }

    @Override
    public Line explain(WindowTable table, List<String> in) {
        List<String> columns = new ArrayList<>(in);
        columns.addAll(List.of("window_start", "window_end"));
        return new Line(
                "Each row with its windows " + WindowText.of(table.windows(), in) + " of " + in.get(table.time()),
                columns);
    }
}
