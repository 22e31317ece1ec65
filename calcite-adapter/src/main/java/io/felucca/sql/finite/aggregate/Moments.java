package io.felucca.sql.finite.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Variances, covariances and their kin, from exact sums of values, squares and products: nothing cancels wrongly. */
final class Moments implements Accumulator {
    private static final MathContext DIGITS = new MathContext(50, RoundingMode.HALF_EVEN);

    /** Those of two arguments take {@code (y, x)}. */
    enum Statistic {
        VAR_POP,
        VAR_SAMP,
        VARIANCE,
        STDDEV_POP,
        STDDEV_SAMP,
        STDDEV,
        COVAR_POP,
        COVAR_SAMP,
        CORR,
        REGR_SXX,
        REGR_SYY;

        static Optional<Statistic> named(String name) {
            return Arrays.stream(values())
                    .filter(statistic -> statistic.name().equals(name))
                    .findAny();
        }
    }

    private final Statistic statistic;
    private final boolean paired;
    private long count;
    private boolean notFinite;
    private BigDecimal sumY = BigDecimal.ZERO;
    private BigDecimal sumX = BigDecimal.ZERO;
    private BigDecimal sumYy = BigDecimal.ZERO;
    private BigDecimal sumXx = BigDecimal.ZERO;
    private BigDecimal sumXy = BigDecimal.ZERO;

    Moments(Statistic statistic, boolean paired) {
        this.statistic = statistic;
        this.paired = paired;
    }

    /** A finite number, with nothing lost. */
    static BigDecimal exact(Object number) {
        return number instanceof BigDecimal decimal
                ? decimal
                : number instanceof Double real ? new BigDecimal(real) : BigDecimal.valueOf((Long) number);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        count++;
        change(arguments, BigDecimal::add);
    }

    @Override
    public boolean removeOldest(@Nullable Object[] arguments) {
        count--;
        change(arguments, BigDecimal::subtract);
        return !notFinite;
    }

    private void change(@Nullable Object[] arguments, BinaryOperator<BigDecimal> by) {
        BigDecimal y = finite(arguments[0]);
        sumY = by.apply(sumY, y);
        sumYy = by.apply(sumYy, y.multiply(y));
        if (paired) {
            BigDecimal x = finite(arguments[1]);
            sumX = by.apply(sumX, x);
            sumXx = by.apply(sumXx, x.multiply(x));
            sumXy = by.apply(sumXy, x.multiply(y));
        }
    }

    private BigDecimal finite(@Nullable Object number) {
        if (number instanceof Double real && !Double.isFinite(real)) {
            notFinite = true;
            return BigDecimal.ZERO;
        }
        return exact(Objects.requireNonNull(number));
    }

    @Override
    public @Nullable Object result() {
        long divisor = switch (statistic) {
            case VAR_SAMP, VARIANCE, STDDEV_SAMP, STDDEV, COVAR_SAMP -> count - 1;
            default -> count;
        };
        if (divisor <= 0) {
            return null;
        } else if (notFinite) {
            return Double.NaN;
        }
        BigDecimal n = BigDecimal.valueOf(divisor);
        BigDecimal yy = centred(sumYy, sumY, sumY);
        BigDecimal xx = centred(sumXx, sumX, sumX);
        BigDecimal xy = centred(sumXy, sumX, sumY);
        return switch (statistic) {
            case VAR_POP, VAR_SAMP, VARIANCE -> yy.divide(n, DIGITS);
            case STDDEV_POP, STDDEV_SAMP, STDDEV -> yy.divide(n, DIGITS).sqrt(DIGITS);
            case COVAR_POP, COVAR_SAMP -> xy.divide(n, DIGITS);
            case CORR ->
                xx.signum() == 0 || yy.signum() == 0
                        ? null
                        : xy.divide(xx.multiply(yy).sqrt(DIGITS), DIGITS);
            case REGR_SXX -> xx;
            case REGR_SYY -> yy;
        };
    }

    /** The sum of the products of two values' distances from their means. */
    private BigDecimal centred(BigDecimal products, BigDecimal a, BigDecimal b) {
        BigDecimal n = BigDecimal.valueOf(count);
        return products.multiply(n).subtract(a.multiply(b)).divide(n, DIGITS);
    }
}
