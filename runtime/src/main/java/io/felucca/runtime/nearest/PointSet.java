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

    private static final int COARSE = Sketch.COARSE_WORDS;
    private static final int FINE = Sketch.WORDS - COARSE;
    private static final int BYTES = 200;

    /** The number of coordinates. */
    final int length;

    private int[] slots = new int[1];
    private Point[] points = new Point[1];

    // Each sketch in two parts: its first words, and the rest.
    private long[] coarse = {};
    private long[] fine = {};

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
        if (point.isSketched() && coarse.length < COARSE * slots.length) {
            coarse = Arrays.copyOf(coarse, COARSE * slots.length);
            fine = Arrays.copyOf(fine, FINE * slots.length);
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
            System.arraycopy(point.sketch, 0, coarse, COARSE * position, COARSE);
            System.arraycopy(point.sketch, COARSE, fine, FINE * position, FINE);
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
            measureSketches(probe.sketch, coarse, remoteness, size);
            return;
        }
        for (int i = 0; i < size; i++) {
            remoteness[i] = Float.floatToRawIntBits(Point.squaredDistance(probe.coordinates, points[i].coordinates));
        }
    }

    private static void measureSketches(long[] probe, long[] coarse, int[] out, int size) {
        long a = probe[0];
        long b = probe[1];
        long c = probe[2];
        long d = probe[3];
        for (int i = 0; i < size; i++) {
            out[i] = Long.bitCount(a ^ coarse[COARSE * i])
                    + Long.bitCount(b ^ coarse[COARSE * i + 1])
                    + Long.bitCount(c ^ coarse[COARSE * i + 2])
                    + Long.bitCount(d ^ coarse[COARSE * i + 3]);
        }
    }

    /** Collects at least this many of the least remote points, but for those not above a level, and returns their level. */
    int collectLeastRemote(long count, int above, Ints found) {
        PriorityQueue<Integer> least = new PriorityQueue<>(Comparator.reverseOrder());
        Ints passed = new Ints();
        int level = Integer.MAX_VALUE;
        for (int i = next(0, level); i < size; i = next(i + 1, level)) {
            passed.add(i);
            if (count < size && remoteness[i] < level) {
                least.add(remoteness[i]);
                if (least.size() > count) {
                    least.remove();
                    level = least.element();
                }
            }
        }
        for (int i = 0; i < passed.size(); i++) {
            int position = passed.get(i);
            if (remoteness[position] > above && remoteness[position] <= level) {
                found.add(slots[position]);
            }
        }
        return level;
    }

    /** Collects the points within a radius of the probe, but for those whose remoteness is not above a level. */
    void collectWithin(Point probe, double radius, int above, Ints found) {
        double reach = Point.widened(radius, probe.norm + greatestNorm);
        int level = Float.floatToRawIntBits(Math.nextUp((float) (reach * reach)));
        int mostBits = 0;
        if (probe.isSketched()) {
            double angle = widestAngle(probe, reach);
            level = Sketch.mostDifferent(angle, COARSE);
            mostBits = Sketch.mostDifferent(angle, Sketch.WORDS);
        }
        // These limits pass every point that isWithin does, and cost less.
        for (int i = next(0, level); i < size; i = next(i + 1, level)) {
            if (remoteness[i] > above
                    && (!probe.isSketched() || remoteness[i] + furtherBits(probe, i) <= mostBits)
                    && probe.isWithin(radius, points[i])) {
                found.add(slots[i]);
            }
        }
    }

    /** The widest angle to a point within reach, or a little more. It is where the line to that point is a tangent. */
    private double widestAngle(Point probe, double reach) {
        double tangent = Math.sqrt(Math.max(0, probe.norm * probe.norm - reach * reach));
        return Point.widestAngle(reach, probe.norm, Math.max(leastNorm, Math.min(greatestNorm, tangent))) + 1e-6;
    }

    private int furtherBits(Point probe, int position) {
        int count = 0;
        for (int word = 0; word < FINE; word++) {
            count += Long.bitCount(probe.sketch[COARSE + word] ^ fine[FINE * position + word]);
        }
        return count;
    }

    /** The first position from one on whose remoteness is at most a level, or else the size. */
    private int next(int from, int level) {
        int[] all = remoteness;
        int i = from;
        // A difference is negative just where a remoteness is above the level, so one test clears four points.
        while (i < size - 3
                && ((level - all[i]) & (level - all[i + 1]) & (level - all[i + 2]) & (level - all[i + 3])) < 0) {
            i += 4;
        }
        for (; i < size; i++) {
            if (all[i] <= level) {
                return i;
            }
        }
        return size;
    }

    long bytes() {
        return BYTES + pointBytes + 8L * (slots.length + coarse.length + fine.length) + 4L * remoteness.length;
    }
}
