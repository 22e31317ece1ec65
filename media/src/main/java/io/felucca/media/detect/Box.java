package io.felucca.media.detect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** Where a detector found something, in pixels from the top left, and how sure it is, from 0 to 1. */
public record Box(double x, double y, double width, double height, double score) {
    public static Box around(double centreX, double centreY, double width, double height, double score) {
        return new Box(centreX - width / 2, centreY - height / 2, width, height, score);
    }

    /** The best first, without any that is the same thing as a better one. */
    public static <T> List<T> strongest(List<T> found, Function<T, Box> box, BiPredicate<T, T> same) {
        List<T> ranked = new ArrayList<>(found);
        ranked.sort(Comparator.comparingDouble((T each) -> -box.apply(each).score)
                .thenComparingDouble(each -> box.apply(each).x)
                .thenComparingDouble(each -> box.apply(each).y));
        List<T> kept = new ArrayList<>();
        for (T each : ranked) {
            if (kept.stream().noneMatch(better -> same.test(better, each))) {
                kept.add(each);
            }
        }
        return kept;
    }

    public double centreX() {
        return x + width / 2;
    }

    public double centreY() {
        return y + height / 2;
    }

    public double area() {
        return width * height;
    }

    /** The area that both cover. */
    public double intersection(Box other) {
        double across = Math.min(x + width, other.x + other.width) - Math.max(x, other.x);
        double down = Math.min(y + height, other.y + other.height) - Math.max(y, other.y);
        return across > 0 && down > 0 ? across * down : 0;
    }

    /** Intersection over union. */
    public double overlap(Box other) {
        double shared = intersection(other);
        return shared == 0 ? 0 : shared / (area() + other.area() - shared);
    }

    /** The same place in a picture that is this many times as large. */
    public Box scaled(double across, double down) {
        return new Box(x * across, y * down, width * across, height * down, score);
    }

    public Box withScore(double other) {
        return new Box(x, y, width, height, other);
    }
}
