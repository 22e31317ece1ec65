package io.felucca.runtime.aggregate;

import io.felucca.api.Type;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A sum of doubles with no rounding at all: an integer times a power of two, and counts of what is not finite. */
public final class WideSum extends Tally {
    private BigInteger digits = BigInteger.ZERO;
    private int exponent;
    private long nans;
    private long positiveInfinities;
    private long negativeInfinities;

    public WideSum(Meter meter) {
        super(meter);
    }

    /** Adds a value if {@code sign} is 1, and removes it if that is -1. */
    void add(double value, int sign) {
        if (Double.isNaN(value)) {
            nans += sign;
        } else if (value == Double.POSITIVE_INFINITY) {
            positiveInfinities += sign;
        } else if (value == Double.NEGATIVE_INFINITY) {
            negativeInfinities += sign;
        } else if (value != 0) {
            int power = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - 52;
            add(BigInteger.valueOf(sign * (long) Math.scalb(value, -power)), power);
        }
    }

    void add(WideSum other) {
        nans += other.nans;
        positiveInfinities += other.positiveInfinities;
        negativeInfinities += other.negativeInfinities;
        add(other.digits, other.exponent);
    }

    private void add(BigInteger moreDigits, int power) {
        int common = digits.signum() == 0 ? power : Math.min(exponent, power);
        BigInteger sum = digits.shiftLeft(exponent - common).add(moreDigits.shiftLeft(power - common));
        int zeros = Math.max(0, sum.getLowestSetBit());
        digits = sum.shiftRight(zeros);
        exponent = common + zeros;
    }

    /** The double nearest to the sum of the finite values. */
    double finitePart() {
        BigInteger magnitude = digits.abs();
        int excess = Math.max(0, magnitude.bitLength() - 62);
        // The digits are odd, so if any are cut, a last bit of 1 stands for them and the rounding stays right.
        long top = magnitude.shiftRight(excess).longValue() | (excess > 0 ? 1 : 0);
        return digits.signum() * Math.scalb((double) top, exponent + excess);
    }

    /** What the values that are not finite add up to: 0 if there are none. */
    double infinitePart() {
        return (nans > 0 ? Double.NaN : 0)
                + (positiveInfinities > 0 ? Double.POSITIVE_INFINITY : 0)
                + (negativeInfinities > 0 ? Double.NEGATIVE_INFINITY : 0);
    }

    boolean isZero() {
        return digits.signum() == 0 && nans == 0 && positiveInfinities == 0 && negativeInfinities == 0;
    }

    @Override
    public List<Type> types() {
        return List.of(Type.VARCHAR, Type.BIGINT, Type.BIGINT, Type.BIGINT, Type.BIGINT);
    }

    @Override
    public List<@Nullable Object[]> save() {
        return Collections.singletonList(
                new Object[] {digits.toString(), (long) exponent, nans, positiveInfinities, negativeInfinities});
    }

    @Override
    public void restore(@Nullable Object[] row) {
        digits = new BigInteger((String) Objects.requireNonNull(row[0]));
        exponent = (int) number(row[1]);
        nans = number(row[2]);
        positiveInfinities = number(row[3]);
        negativeInfinities = number(row[4]);
    }

    private static long number(@Nullable Object value) {
        return (Long) Objects.requireNonNull(value);
    }
}
