package io.felucca.sql.scalar;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.value.Conversions;
import io.felucca.value.Texts;

/** Arithmetic on whole numbers, in which overflow is an error. */
public final class Integers {
    private Integers() {}

    /** Whether a subquery that stands for one value has one, given how many rows it has. */
    public static boolean isOnlyRow(long rows) {
        if (rows > 1) {
            throw new FeluccaException(
                    SqlState.MORE_THAN_ONE_ROW, "a subquery that stands for one value returned more than one row");
        }
        return rows == 1;
    }

    public static long add(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(a + " + " + b);
        }
    }

    public static long subtract(long a, long b) {
        try {
            return Math.subtractExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(a + " - " + b);
        }
    }

    public static long multiply(long a, long b) {
        try {
            return Math.multiplyExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(a + " * " + b);
        }
    }

    /** Rounds toward zero. */
    public static long divide(long a, long b) {
        if (b == 0) {
            throw divisionByZero(a);
        }
        if (b == -1 && a == Long.MIN_VALUE) {
            throw overflow(a + " / " + b);
        }
        return a / b;
    }

    public static long remainder(long a, long b) {
        if (b == 0) {
            throw divisionByZero(a);
        }
        return a % b;
    }

    public static long negate(long a) {
        if (a == Long.MIN_VALUE) {
            throw overflow("-(" + a + ")");
        }
        return -a;
    }

    public static long abs(long a) {
        return a < 0 ? negate(a) : a;
    }

    public static long toInteger(long a) {
        return a == (int) a ? a : Conversions.inRange(a, Type.INTEGER);
    }

    public static long toSmallint(long a) {
        return a == (short) a ? a : Conversions.inRange(a, Type.SMALLINT);
    }

    public static long toTinyint(long a) {
        return a == (byte) a ? a : Conversions.inRange(a, Type.TINYINT);
    }

    static FeluccaException divisionByZero(Object dividend) {
        return new FeluccaException(SqlState.DIVISION_BY_ZERO, "division by zero: " + Texts.quote(dividend) + " / 0");
    }

    private static FeluccaException overflow(String expression) {
        return new FeluccaException(SqlState.OUT_OF_RANGE, expression + " is out of range for BIGINT");
    }
}
