package io.felucca.sql.continuous;

import io.felucca.planner.rel.Hold;
import io.felucca.runtime.predicate.HeldFor;
import java.util.List;

/** The {@code FOR} of a predicate window. */
final class HoldLowering implements Lowering<Hold> {
    /** No key waits this long, and adding it to a time cannot overflow. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 8;

    @Override
    public Class<Hold> type() {
        return Hold.class;
    }

    @Override
    public int compile(Hold hold, Compilation compilation) {
        return compilation.add(
                new HeldFor.Spec(Compilation.types(hold), hold.keys(), Math.min(hold.millis(), LONGEST_MILLIS)),
                compilation.compile(hold.getInput()));
    }

    @Override
    public Line explain(Hold hold, List<String> in) {
        return new Line(
                "Held for " + Explanation.duration(hold.millis()) + " by (" + Explanation.names(hold.keys(), in) + ")",
                in);
    }
}
