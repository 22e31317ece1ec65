package io.felucca.runtime.nearest;

/** Where a value lies, with a {@link Sketch} of its direction if the index is approximate. */
final class Point {
    private static final long[] NO_SKETCH = {};

    /** Stands for a value with no point, which is near everything. */
    static final Point NONE = new Point(new float[0], 0, NO_SKETCH);

    /** Up to this many coordinates, a distance costs no more than a comparison of sketches. */
    private static final int SHORT = 16;

    final float[] coordinates;
    final double norm;
    final long[] sketch;

    private Point(float[] coordinates, double norm, long[] sketch) {
        this.coordinates = coordinates;
        this.norm = norm;
        this.sketch = sketch;
    }

    static Point of(float[] coordinates, boolean sketched) {
        double squares = 0;
        for (double coordinate : coordinates) {
            squares += coordinate * coordinate;
        }
        // Beyond this, squared distances could overflow a float.
        if (coordinates.length == 0 || !(squares < Float.MAX_VALUE / 8)) {
            return NONE;
        }
        return new Point(
                coordinates,
                Math.sqrt(squares),
                sketched && coordinates.length > SHORT ? Sketch.of(coordinates) : NO_SKETCH);
    }

    boolean isSketched() {
        return sketch.length > 0;
    }

    /** The same in either order. Four sums run side by side, since each addition waits for the one before it. */
    static float squaredDistance(float[] a, float[] b) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        int i = 0;
        for (; i < a.length - 3; i += 4) {
            float d0 = a[i] - b[i];
            float d1 = a[i + 1] - b[i + 1];
            float d2 = a[i + 2] - b[i + 2];
            float d3 = a[i + 3] - b[i + 3];
            s0 += d0 * d0;
            s1 += d1 * d1;
            s2 += d2 * d2;
            s3 += d3 * d3;
        }
        for (; i < a.length; i++) {
            s0 += (a[i] - b[i]) * (a[i] - b[i]);
        }
        return (s0 + s1) + (s2 + s3);
    }

    /** A radius with room for the rounding of floats, for two points whose norms have this sum. */
    static double widened(double radius, double norms) {
        return radius * 1.001 + 1e-5 * norms;
    }

    /** The widest angle between two points with these norms that are within a radius of each other. */
    static double widestAngle(double radius, double norm, double otherNorm) {
        double cosine = (norm * norm + otherNorm * otherNorm - radius * radius) / (2 * (norm * otherNorm));
        return cosine > -1 ? Math.acos(Math.min(1, cosine)) : Math.PI;
    }

    /**
     * Whether another point passes as within a radius. It depends on nothing but the two points, and not on their order,
     * so a join finds the same pair when a row leaves as it did when that row entered.
     */
    boolean isWithin(double radius, Point other) {
        double reach = widened(radius, norm + other.norm);
        if (isSketched() && !Sketch.mayBeWithin(widestAngle(reach, norm, other.norm), sketch, other.sketch)) {
            return false;
        }
        return squaredDistance(coordinates, other.coordinates) <= reach * reach;
    }

    long bytes() {
        return 64L + 4L * coordinates.length + 8L * sketch.length;
    }
}
