package io.felucca.runtime.nearest;

import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Points of one length, packed for a scan. A search first gives each a <em>remoteness</em> from the probe: the bits of its
 * squared distance, or else how many bits of its coarse sketch differ. It then looks closer only at the least remote.
 */
final class PointSet {
    /** Below every remoteness. */
    static final int NOTHING = -1;

    private static final int WORDS = Sketch.COARSE_WORDS;
    private static final int BYTES = 200;

    /** The number of coordinates. */
    final int length;

    private int[] slots = new int[1];
    private Point[] points = new Point[1];
    private long[] sketches = {};
    private int[] remoteness = {};
    private int size;
    private long pointBytes;

    // No point that was ever added has a norm outside these.
    private double leastNorm = Double.POSITIVE_INFINITY;
    private double greatestNorm;

    PointSet(int length) {
        this.length = length;
    }

    int size() {
        return size;
    }

    int slot(int position) {
        return slots[position];
    }

    /** Adds a point, and returns its position. */
    int add(int slot, Point point) {
        slots = Ints.atLeast(slots, size + 1);
        if (points.length < slots.length) {
            points = Arrays.copyOf(points, slots.length);
        }
        if (point.isSketched() && sketches.length < WORDS * slots.length) {
            sketches = Arrays.copyOf(sketches, WORDS * slots.length);
        }
        put(size, slot, point);
        pointBytes += point == Point.NONE ? 0 : point.bytes();
        leastNorm = Math.min(leastNorm, point.norm);
        greatestNorm = Math.max(greatestNorm, point.norm);
        return size++;
    }

    /** Removes a point. The last one takes its position, and that one's slot is returned. */
    int remove(int position) {
        pointBytes -= points[position] == Point.NONE ? 0 : points[position].bytes();
        size--;
        put(position, slots[size], points[size]);
        points[size] = Point.NONE;
        return slots[position];
    }

    private void put(int position, int slot, Point point) {
        slots[position] = slot;
        points[position] = point;
        if (point.isSketched()) {
            System.arraycopy(point.sketch, 0, sketches, WORDS * position, WORDS);
        }
    }

    void collectAll(Ints found) {
        for (int i = 0; i < size; i++) {
            found.add(slots[i]);
        }
    }

    /** Begins a search. */
    void measure(Point probe) {
        remoteness = Ints.atLeast(remoteness, size);
        if (probe.isSketched()) {
            measureSketches(probe.sketch, sketches, remoteness, size);
            return;
        }
        for (int i = 0; i < size; i++) {
            remoteness[i] = Float.floatToRawIntBits(Point.squaredDistance(probe.coordinates, points[i].coordinates));
        }
    }

    private static void measureSketches(long[] probe, long[] sketches, int[] out, int size) {
        long a = probe[0];
        long b = probe[1];
        long c = probe[2];
        long d = probe[3];
        for (int i = 0; i < size; i++) {
            out[i] = Long.bitCount(a ^ sketches[WORDS * i])
                    + Long.bitCount(b ^ sketches[WORDS * i + 1])
                    + Long.bitCount(c ^ sketches[WORDS * i + 2])
                    + Long.bitCount(d ^ sketches[WORDS * i + 3]);
        }
    }

    /** The least remoteness that takes in this many points. */
    int levelOf(long count) {
        if (count >= size) {
            return Integer.MAX_VALUE;
        }
        PriorityQueue<Integer> least = new PriorityQueue<>(Comparator.reverseOrder());
        int level = Integer.MAX_VALUE;
        for (int i = next(0, level); i < size; i = next(i + 1, level - 1)) {
            least.add(remoteness[i]);
            if (least.size() > count) {
                least.remove();
                level = least.element();
            }
        }
        return level;
    }

    /** Collects the points whose remoteness is above one level, up to another. */
    void collectBetween(int above, int level, Ints found) {
        for (int i = next(0, level); i < size; i = next(i + 1, level)) {
            if (remoteness[i] > above) {
                found.add(slots[i]);
            }
        }
    }

    /** Collects the points within a radius of the probe, but for those whose remoteness is not above a level. */
    void collectWithin(Point probe, double radius, int above, Ints found) {
        int level = levelAt(probe, Point.widened(radius, probe.norm + greatestNorm));
        for (int i = next(0, level); i < size; i = next(i + 1, level)) {
            if (remoteness[i] > above && probe.isWithin(radius, points[i])) {
                found.add(slots[i]);
            }
        }
    }

    /** A remoteness that no point passes if it is {@linkplain Point#isWithin within} this reach. */
    private int levelAt(Point probe, double reach) {
        if (!probe.isSketched()) {
            return Float.floatToRawIntBits(Math.nextUp((float) (reach * reach)));
        }
        // The angle is widest where the line to the point is a tangent of the sphere around the probe.
        double tangent = Math.sqrt(Math.max(0, probe.norm * probe.norm - reach * reach));
        double norm = Math.max(leastNorm, Math.min(greatestNorm, tangent));
        double angle = Point.widestAngle(reach, probe.norm, norm);
        return angle > Math.PI * 0.9 ? Integer.MAX_VALUE : Sketch.mostDifferent(angle, WORDS) + 1;
    }

    /** The first position from one on whose remoteness is at most a level, or else the size. */
    private int next(int from, int level) {
        int[] all = remoteness;
        for (int i = from, end = size; i < end; i++) {
            if (all[i] <= level) {
                return i;
            }
        }
        return size;
    }

    long bytes() {
        return BYTES + pointBytes + 8L * (slots.length + sketches.length) + 4L * remoteness.length;
    }
}
