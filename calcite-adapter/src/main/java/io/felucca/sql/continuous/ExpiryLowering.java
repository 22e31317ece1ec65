package io.felucca.sql.continuous;

import io.felucca.planner.rel.Expiry;
import java.util.List;

/** {@code state_ttl}, where rows leave with their keys. The work is done around the input's own operator. */
final class ExpiryLowering implements Lowering<Expiry> {
    @Override
    public Class<Expiry> type() {
        return Expiry.class;
    }

    @Override
    public int compile(Expiry expiry, Compilation compilation) {
        compilation.timeToLive().reportLeaving(expiry.getInput());
        return compilation.compile(expiry.getInput());
    }

    @Override
    public Line explain(Expiry expiry, List<String> in) {
        return new Line("Idle keys leave after " + Explanation.duration(expiry.millis()), in);
    }
}
