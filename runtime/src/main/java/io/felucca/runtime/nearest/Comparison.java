package io.felucca.runtime.nearest;

import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.code.CostlyCalls;
import io.felucca.spi.Embedding;
import io.felucca.spi.Environment;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A function that says how alike two values are, as one run of a query indexes it. */
public final class Comparison {
    /** What a function's own rounding may add to a result, beyond its bound. */
    private static final double ROUNDING = 1e-6;

    private final BiFunction<Object, Object, @Nullable Double> function;
    private final Embedding embedding;
    private final Environment environment;
    private final boolean approximate;
    private final CostlyCalls cores;

    /** A {@code costly} function's points are made on all cores, and it keeps them with their values. */
    public Comparison(
            BiFunction<Object, Object, @Nullable Double> function,
            Embedding embedding,
            boolean costly,
            Bindings bindings) {
        this.function = function;
        this.embedding = embedding;
        this.environment = bindings.environment();
        this.approximate = bindings.approximate();
        this.cores = costly ? bindings.calls() : CostlyCalls.DIRECT;
    }

    /** The {@linkplain #merit(double) merit} of two values. That of a NULL is the highest or the lowest of all. */
    public double merit(@Nullable Object first, @Nullable Object second, boolean nullsFirst) {
        Double result = first == null || second == null ? null : function.apply(first, second);
        return result != null ? merit(result) : nullsFirst ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }

    /** A result, turned so that a higher one means more alike. As in SQL's order, NaN is above every number. */
    public double merit(double result) {
        double ordered = Double.isNaN(result) ? Double.POSITIVE_INFINITY : result;
        return embedding.isDistance() ? -ordered : ordered;
    }

    /** The distance beyond which no two points have this merit. It is infinite if distance rules out nothing. */
    public double radius(double merit) {
        if (!rulesOut(Float.MAX_VALUE, merit)) {
            return Double.POSITIVE_INFINITY;
        }
        // Floats that are not negative are in the order of their bits.
        int near = 0;
        int far = Float.floatToIntBits(Float.MAX_VALUE);
        while (near < far) {
            int middle = (near + far) >>> 1;
            if (rulesOut(Float.intBitsToFloat(middle), merit)) {
                far = middle;
            } else {
                near = middle + 1;
            }
        }
        return Float.intBitsToFloat(far);
    }

    /** Whether the bound falls with distance at all. If not, points are of no use. */
    boolean rulesOutAny() {
        return rulesOut(Float.MAX_VALUE, merit(embedding.bound(0, environment)));
    }

    /** Has the points of some values made side by side, if they are costly. */
    public void prepare(int count, IntFunction<@Nullable Object> values) {
        if (count > 1 && cores.lanes() > 1 && rulesOutAny()) {
            cores.spread(count, (lane, index) -> point(values.apply(index)));
        }
    }

    private boolean rulesOut(double distance, double merit) {
        double best =
                approximate ? embedding.usualBound(distance, environment) : embedding.bound(distance, environment);
        return merit(best) + ROUNDING * (1 + Math.abs(best)) < merit;
    }

    /** A value's point, or {@link Point#NONE}. */
    Point point(@Nullable Object value) {
        try {
            float[] coordinates = value == null ? null : embedding.point(value, environment);
            return coordinates == null ? Point.NONE : Point.of(coordinates, approximate);
        } catch (RuntimeException e) {
            // The value is then compared with every other, and the function fails for the pairs that reach it.
            return Point.NONE;
        }
    }
}
