package io.felucca.runtime.aggregate;

import org.jspecify.annotations.Nullable;

/**
 * Exact sums of doubles, so that a value which leaves a window leaves no trace, and the total is the true sum rounded
 * once. A sum is two doubles, the second holding the first's rounding errors, which is enough for about 30 significant
 * digits. What does not fit goes to a {@link WideSum}, for as long as it does not.
 */
public final class FloatingSums {
    private FloatingSums() {}

    /** Adds a value if {@code sign} is 1, and removes it if that is -1. */
    public static void add(
            long[] state, int at, @Nullable Tally[] tallies, int tally, Tally.Meter meter, double value, int sign) {
        double high = Double.longBitsToDouble(state[at]);
        double low = Double.longBitsToDouble(state[at + 1]);
        double term = sign * value;
        double newHigh = high + term;
        double carry = roundingError(high, term, newHigh);
        double newLow = low + carry;
        // This is NaN if anything overflowed or was not finite.
        if (roundingError(low, carry, newLow) == 0) {
            state[at] = Double.doubleToRawLongBits(newHigh);
            state[at + 1] = Double.doubleToRawLongBits(newLow);
        } else {
            wide(tallies, tally, meter).add(value, sign);
        }
    }

    /** Knuth's two-sum: exactly what rounding took from {@code sum}, which is {@code a + b}. */
    private static double roundingError(double a, double b, double sum) {
        double bPart = sum - a;
        return (a - (sum - bPart)) + (b - bPart);
    }

    private static WideSum wide(@Nullable Tally[] tallies, int tally, Tally.Meter meter) {
        if (tallies[tally] instanceof WideSum existing) {
            return existing;
        }
        WideSum created = new WideSum(meter);
        tallies[tally] = created;
        return created;
    }

    public static void merge(
            long[] state,
            int at,
            @Nullable Tally[] tallies,
            int tally,
            Tally.Meter meter,
            long[] other,
            int otherAt,
            @Nullable Tally otherTally) {
        add(state, at, tallies, tally, meter, Double.longBitsToDouble(other[otherAt]), 1);
        add(state, at, tallies, tally, meter, Double.longBitsToDouble(other[otherAt + 1]), 1);
        if (otherTally instanceof WideSum rest) {
            wide(tallies, tally, meter).add(rest);
        }
    }

    public static double total(long[] state, int at, @Nullable Tally[] tallies, int tally) {
        if (tallies[tally] instanceof WideSum rest) {
            return narrow(state, at, tallies, tally, rest);
        }
        return Double.longBitsToDouble(state[at]) + Double.longBitsToDouble(state[at + 1]);
    }

    /** Returns the total, having moved as much of it as fits back into the two doubles. */
    private static double narrow(long[] state, int at, @Nullable Tally[] tallies, int tally, WideSum rest) {
        for (int i = at; i < at + 2; i++) {
            rest.add(Double.longBitsToDouble(state[i]), 1);
            state[i] = 0;
        }
        double finite = rest.finitePart();
        double infinite = rest.infinitePart();
        for (int i = at; i < at + 2 && Double.isFinite(finite); i++) {
            double part = rest.finitePart();
            rest.add(part, -1);
            state[i] = Double.doubleToRawLongBits(part);
        }
        if (rest.isZero()) {
            rest.release();
            tallies[tally] = null;
        }
        return infinite == 0 ? finite : infinite;
    }
}
