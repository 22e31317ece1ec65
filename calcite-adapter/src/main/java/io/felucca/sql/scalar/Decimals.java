package io.felucca.sql.scalar;

import io.felucca.api.Type;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Exact arithmetic. */
public final class Decimals {
    /** More digits, on either side of the point, than any DECIMAL or DOUBLE has. */
    private static final int FARTHEST_DIGIT = 400;

    private Decimals() {}

    /** The number at exactly its type's scale, rounded half up. */
    public static BigDecimal fit(BigDecimal a, Type type) {
        return a.scale() == type.scale() && a.precision() <= type.precision()
                ? a
                : (BigDecimal) Conversions.assign(a, type);
    }

    public static BigDecimal divide(BigDecimal a, BigDecimal b, Type type) {
        return a.divide(divisor(a, b), type.scale(), RoundingMode.HALF_UP);
    }

    /** Rounds toward zero. */
    public static BigDecimal divideWhole(BigDecimal a, BigDecimal b) {
        return a.divide(divisor(a, b), 0, RoundingMode.DOWN);
    }

    public static BigDecimal remainder(BigDecimal a, BigDecimal b) {
        return a.remainder(divisor(a, b));
    }

    /** Keeps that many digits after the point, or drops that many before it if {@code digits} is negative. */
    public static BigDecimal round(BigDecimal a, long digits, RoundingMode mode) {
        return digits >= a.scale() ? a : a.setScale((int) Math.max(digits, -FARTHEST_DIGIT), mode);
    }

    private static BigDecimal divisor(BigDecimal a, BigDecimal b) {
        if (b.signum() == 0) {
            throw Integers.divisionByZero(a);
        }
        return b;
    }
}
