package io.felucca.runtime.aggregate;

import org.jspecify.annotations.Nullable;

/** One sum of doubles, rounded once, as {@link FloatingSums} keeps many. */
public final class ExactSum {
    private final long[] state = new long[2];
    private final @Nullable Tally[] rest = new Tally[1];
    private final Tally.Meter meter = new Tally.Meter();

    public void add(double value) {
        FloatingSums.add(state, 0, rest, 0, meter, value, 1);
    }

    public void remove(double value) {
        FloatingSums.add(state, 0, rest, 0, meter, value, -1);
    }

    public double value() {
        return FloatingSums.total(state, 0, rest, 0);
    }

    public void add(WideSum other) {
        FloatingSums.merge(state, 0, rest, 0, meter, new long[2], 0, other);
    }

    /** A copy of the sum, in a form that can be saved. */
    public WideSum wide() {
        WideSum copy = new WideSum(new Tally.Meter());
        copy.add(Double.longBitsToDouble(state[0]), 1);
        copy.add(Double.longBitsToDouble(state[1]), 1);
        if (rest[0] instanceof WideSum more) {
            copy.add(more);
        }
        return copy;
    }
}
