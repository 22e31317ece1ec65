package io.felucca.runtime.accumulator;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** An integer times a power of two. Sums and products of doubles are such numbers, so nothing is rounded. */
record Dyadic(BigInteger digits, int exponent) {
    static final Dyadic ZERO = new Dyadic(BigInteger.ZERO, 0);

    /** More than a double's 53 bits, so that the bits of a quotient that are cut can be stood for by its last. */
    private static final int QUOTIENT_BITS = 57;

    private static final MathContext DIGITS = new MathContext(50, RoundingMode.HALF_EVEN);

    static Dyadic of(long value) {
        return new Dyadic(BigInteger.valueOf(value), 0);
    }

    /** A finite double. */
    static Dyadic of(double value) {
        int power = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - 52;
        return shortest(BigInteger.valueOf((long) Math.scalb(value, -power)), power);
    }

    /** With no zeros at the end, a sum is as short as it was once a tiny value has left it. */
    private static Dyadic shortest(BigInteger digits, int exponent) {
        int zeros = digits.getLowestSetBit();
        return zeros < 0 ? ZERO : new Dyadic(digits.shiftRight(zeros), exponent + zeros);
    }

    int signum() {
        return digits.signum();
    }

    Dyadic plus(Dyadic other) {
        int common = Math.min(exponent, other.exponent);
        return shortest(at(common).add(other.at(common)), common);
    }

    Dyadic minus(Dyadic other) {
        int common = Math.min(exponent, other.exponent);
        return shortest(at(common).subtract(other.at(common)), common);
    }

    Dyadic times(Dyadic other) {
        return new Dyadic(digits.multiply(other.digits), exponent + other.exponent);
    }

    private BigInteger at(int lowerExponent) {
        return digits.shiftLeft(exponent - lowerExponent);
    }

    /** The double nearest to this over a positive divisor, or the square root of that. */
    double over(Dyadic divisor, boolean root) {
        int shift = QUOTIENT_BITS + divisor.digits.bitLength() - digits.abs().bitLength();
        shift += (exponent - divisor.exponent - shift) & 1;
        BigInteger[] quotient = digits.abs()
                .shiftLeft(Math.max(0, shift))
                .divideAndRemainder(divisor.digits.shiftLeft(Math.max(0, -shift)));
        double rounded = (double) (quotient[0].longValue() | quotient[1].signum());
        int power = exponent - divisor.exponent - shift;
        return root ? Math.scalb(Math.sqrt(rounded), power / 2) : signum() * Math.scalb(rounded, power);
    }

    /** As {@link #over}, to more digits than a DECIMAL has. */
    BigDecimal decimalOver(Dyadic divisor, boolean root) {
        int common = Math.min(exponent, divisor.exponent);
        BigDecimal quotient = new BigDecimal(at(common)).divide(new BigDecimal(divisor.at(common)), DIGITS);
        return root ? quotient.sqrt(DIGITS) : quotient;
    }
}
