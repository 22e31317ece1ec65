package io.felucca.sql.continuous;

import io.felucca.planner.rel.SharedRows;
import java.util.List;

/** The uses of an item of WITH that must all see the same rows. */
final class SharedRowsLowering implements Lowering<SharedRows> {
    @Override
    public Class<SharedRows> type() {
        return SharedRows.class;
    }

    @Override
    public int compile(SharedRows rows, Compilation compilation) {
        return compilation.compileOnce(rows);
    }

    @Override
    public Line explain(SharedRows rows, List<String> in) {
        return new Line("Computed once for all its uses", in);
    }
}
