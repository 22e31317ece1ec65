package io.felucca.sql.scalar;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.Conversions;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Floating-point arithmetic. NaN equals NaN and is above every other number, and there is one zero. */
public final class Doubles {
    /** From here on, every double is a whole number. */
    private static final double WHOLE_FROM = 0x1p52;

    private Doubles() {}

    public static boolean equal(double a, double b) {
        return a == b || (Double.isNaN(b) && Double.isNaN(a));
    }

    public static boolean less(double a, double b) {
        return !(a >= b) && !Double.isNaN(a);
    }

    public static double divide(double a, double b) {
        if (b == 0) {
            throw Integers.divisionByZero(a);
        }
        return a / b;
    }

    public static double remainder(double a, double b) {
        if (b == 0) {
            throw Integers.divisionByZero(a);
        }
        return a % b;
    }

    public static double toReal(double a) {
        float rounded = (float) a;
        return Float.isInfinite(rounded) ? (Double) Conversions.assign(a, Type.REAL) : rounded;
    }

    /** Rounds half away from zero. */
    public static long toLong(double a) {
        if (Math.abs(a) < WHOLE_FROM) {
            return a < 0 ? -Math.round(-a) : Math.round(a);
        }
        return (Long) Conversions.assign(a, Type.BIGINT);
    }

    /** Rounds the number as it is written in decimal, so that 2.675 goes up to 2.68. */
    public static double round(double a, long digits, RoundingMode mode) {
        return Double.isFinite(a)
                ? Decimals.round(BigDecimal.valueOf(a), digits, mode).doubleValue()
                : a;
    }

    public static double power(double base, double exponent) {
        if (base == 0 && exponent < 0) {
            throw new FeluccaException(SqlState.DIVISION_BY_ZERO, "division by zero: POWER(0, " + exponent + ")");
        }
        return Math.pow(base, exponent);
    }

    public static double ln(double a) {
        return Math.log(positive("LN", a));
    }

    public static double log10(double a) {
        return Math.log10(positive("LOG10", a));
    }

    public static double log(double base, double a) {
        return base == 10 ? log10(a) : divide(Math.log(positive("LOG", a)), Math.log(positive("LOG", base)));
    }

    public static double atan2(double y, double x) {
        return Math.atan2(y + 0.0, x + 0.0);
    }

    private static double positive(String function, double a) {
        if (a <= 0) {
            throw new FeluccaException(SqlState.OUT_OF_RANGE, function + " needs a positive number, not " + (a + 0.0));
        }
        return a;
    }
}
