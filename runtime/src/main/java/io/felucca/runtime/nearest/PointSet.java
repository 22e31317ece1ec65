package io.felucca.runtime.nearest;

import io.felucca.runtime.state.Ints;
import java.util.Arrays;

/** Points of one length, with their sketches packed for a scan. */
final class PointSet {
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

    Point point(int position) {
        return points[position];
    }

    /** A radius with room for rounding, between a probe and any point. */
    double reach(Point probe, double radius) {
        return Point.widened(radius, probe.norm + greatestNorm);
    }

    /** The widest angle to a point within reach, or a little more. It is where the line to that point is a tangent. */
    double widestAngle(Point probe, double reach) {
        double tangent = Math.sqrt(Math.max(0, probe.norm * probe.norm - reach * reach));
        return Point.widestAngle(reach, probe.norm, Math.max(leastNorm, Math.min(greatestNorm, tangent))) + 1e-6;
    }

    /** In how many bits the first words of a point's sketch differ from another's. */
    int coarseBits(long[] sketch, int position) {
        int at = COARSE * position;
        return Long.bitCount(sketch[0] ^ coarse[at])
                + Long.bitCount(sketch[1] ^ coarse[at + 1])
                + Long.bitCount(sketch[2] ^ coarse[at + 2])
                + Long.bitCount(sketch[3] ^ coarse[at + 3]);
    }

    /** The first position from one on whose {@link #coarseBits} are at most so many, or else the size. */
    int nextCoarse(long[] sketch, int most, int from) {
        long[] words = coarse;
        long a = sketch[0];
        long b = sketch[1];
        long c = sketch[2];
        long d = sketch[3];
        for (int at = COARSE * from, end = COARSE * size; at < end; at += COARSE) {
            int bits = Long.bitCount(a ^ words[at])
                    + Long.bitCount(b ^ words[at + 1])
                    + Long.bitCount(c ^ words[at + 2])
                    + Long.bitCount(d ^ words[at + 3]);
            if (bits <= most) {
                return at / COARSE;
            }
        }
        return size;
    }

    /** Adds to each count the bits that differ in some further words. A word at a time, no load waits for another. */
    void addFineBits(long[] sketch, int fromWord, int toWord, int[] positions, int[] bits, int count) {
        for (int word = fromWord; word < toWord; word++) {
            for (int i = 0; i < count; i++) {
                bits[i] += Long.bitCount(sketch[word] ^ fine[FINE * positions[i] + word - COARSE]);
            }
        }
    }

    long bytes() {
        return BYTES + pointBytes + 8L * (slots.length + coarse.length + fine.length);
    }
}
