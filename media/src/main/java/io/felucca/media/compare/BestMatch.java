package io.felucca.media.compare;

import io.felucca.api.Type;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * SIMILARITY or DISTANCE of two arrays, as sets. Each element takes the score of its best match in the other array. The
 * scores are averaged over each array, and the result is the mean of the two averages.
 *
 * <pre>
 * [x, y] and [x, z, z], where only equal letters are alike:   ((1 + 0) / 2 + (1 + 0) / 2) / 2 = 0.5
 * </pre>
 *
 * Order, repeats and NULL elements make no difference. Two empty sets are equal, and an empty one is like no other.
 *
 * @param element the SIMILARITY of two elements
 */
public record BestMatch(String name, ScalarFunction element) implements ScalarFunction {
    private static final String SIMILARITY = "SIMILARITY";
    private static final int USUAL_PAIRS = 16;

    /** These functions, and then the forms for arrays of each SIMILARITY among them. */
    public static List<Routine> addTo(List<? extends Routine> functions) {
        List<Routine> all = new ArrayList<>(functions);
        for (Routine function : functions) {
            if (function instanceof ScalarFunction scalar && scalar.name().equals(SIMILARITY)) {
                all.add(new BestMatch(SIMILARITY, scalar));
                all.add(new BestMatch("DISTANCE", scalar));
            }
        }
        return List.copyOf(all);
    }

    @Override
    public List<Type> parameters() {
        return element.parameters().stream().map(Type::arrayOf).toList();
    }

    @Override
    public Type result() {
        return Type.DOUBLE;
    }

    @Override
    public double cost() {
        return USUAL_PAIRS * element.cost();
    }

    @Override
    public Optional<String> method(Environment environment) {
        return Optional.of("best matches"
                + element.method(environment).map(method -> " by " + method).orElse(""));
    }

    @Override
    public Object call(Object[] arguments, Environment environment) {
        double similarity = similarity(members(arguments[0]), members(arguments[1]), environment);
        return name.equals(SIMILARITY) ? similarity : 1 - similarity;
    }

    private double similarity(Object[] left, Object[] right, Environment environment) {
        if (left.length == 0 || right.length == 0) {
            return left.length == right.length ? 1 : 0;
        }
        double[] bestOfLeft = new double[left.length];
        double[] bestOfRight = new double[right.length];
        for (int i = 0; i < left.length; i++) {
            for (int j = 0; j < right.length; j++) {
                if (element.call(new Object[] {left[i], right[j]}, environment) instanceof Double score) {
                    bestOfLeft[i] = Math.max(bestOfLeft[i], score);
                    bestOfRight[j] = Math.max(bestOfRight[j], score);
                }
            }
        }
        return (mean(bestOfLeft) + mean(bestOfRight)) / 2;
    }

    private static Object[] members(Object array) {
        return ((List<?>) array).stream().filter(Objects::nonNull).distinct().toArray();
    }

    /** Sums in rising order, so that the elements' order cannot change the last bit. */
    private static double mean(double[] scores) {
        return Arrays.stream(scores).sorted().sum() / scores.length;
    }
}
