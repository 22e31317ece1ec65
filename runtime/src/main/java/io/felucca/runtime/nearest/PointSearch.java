package io.felucca.runtime.nearest;

import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * One search of a {@link PointSet}. Each point has a <em>remoteness</em> from the probe: the bits of its squared distance,
 * or else how many bits of its coarse sketch differ. A scan lists the least remote, and only those are looked at closely.
 */
final class PointSearch {
    /** Below every remoteness. */
    private static final int NOTHING = -1;

    private static final int SAMPLE = 256;

    private final PointSet set;
    private final Point probe;

    /** Each point's remoteness, unless there are sketches, which are as quick to compare again. */
    private final int[] distances;

    // The points whose remoteness is at most listedLevel.
    private final Ints positions = new Ints();
    private final Ints remotenesses = new Ints();
    private int listedLevel = NOTHING;

    /** The points up to this remoteness have been collected. */
    private int collectedLevel = NOTHING;

    PointSearch(PointSet set, Point probe) {
        this.set = set;
        this.probe = probe;
        distances = new int[probe.isSketched() ? 0 : set.size()];
        for (int i = 0; i < distances.length; i++) {
            distances[i] = Float.floatToRawIntBits(Point.squaredDistance(probe.coordinates, set.point(i).coordinates));
        }
    }

    boolean hasCollectedAll() {
        return collectedLevel == Integer.MAX_VALUE;
    }

    /** Collects further slots, the least remote first, until there are at least so many in all. */
    void collectLeastRemote(long count, Ints found) {
        list(likelyLevel());
        if (positions.size() <= count) {
            list(Integer.MAX_VALUE);
        }
        PriorityQueue<Integer> least = new PriorityQueue<>(Comparator.reverseOrder());
        int level = Integer.MAX_VALUE;
        for (int i = 0; count < set.size() && i < positions.size(); i++) {
            if (remotenesses.get(i) < level) {
                least.add(remotenesses.get(i));
                if (least.size() > count) {
                    least.remove();
                    level = least.element();
                }
            }
        }
        for (int position : upTo(level)) {
            found.add(set.slot(position));
        }
        collectedLevel = level;
    }

    /** Collects the further slots that are {@linkplain Point#isWithin within} a radius, after cheaper tests that all those pass. */
    void collectWithin(double radius, Ints found) {
        double reach = set.reach(probe, radius);
        int[] near = probe.isSketched()
                ? alongside(set.widestAngle(probe, reach))
                : upTo(Float.floatToRawIntBits(Math.nextUp((float) (reach * reach))));
        for (int position : near) {
            if (probe.isWithin(radius, set.point(position))) {
                found.add(set.slot(position));
            }
        }
    }

    /** The further positions whose whole sketch may be within an angle. */
    private int[] alongside(double angle) {
        int[] near = upTo(Sketch.mostDifferent(angle, Sketch.COARSE_WORDS));
        int[] bits = Arrays.stream(near).map(this::remoteness).toArray();
        int count = near.length;
        for (int words = Sketch.COARSE_WORDS; words < Sketch.WORDS; words *= 2) {
            set.addFineBits(probe.sketch, words, 2 * words, near, bits, count);
            int most = Sketch.mostDifferent(angle, 2 * words);
            int kept = 0;
            for (int i = 0; i < count; i++) {
                near[kept] = near[i];
                bits[kept] = bits[i];
                kept += bits[i] <= most ? 1 : 0;
            }
            count = kept;
        }
        return Arrays.copyOf(near, count);
    }

    /** The further positions up to a remoteness. */
    private int[] upTo(int level) {
        list(level);
        int[] near = new int[positions.size()];
        int count = 0;
        for (int i = 0; i < near.length; i++) {
            near[count] = positions.get(i);
            count += (remotenesses.get(i) > collectedLevel && remotenesses.get(i) <= level) ? 1 : 0;
        }
        return Arrays.copyOf(near, count);
    }

    /** A level that takes in about one point in fifty, which is enough for most searches to need no second scan. */
    private int likelyLevel() {
        if (set.size() < 8 * SAMPLE) {
            return Integer.MAX_VALUE;
        }
        int[] sample = new int[SAMPLE];
        Arrays.setAll(sample, i -> remoteness(i * (set.size() / SAMPLE)));
        Arrays.sort(sample);
        return sample[SAMPLE / 50];
    }

    private void list(int level) {
        if (level <= listedLevel) {
            return;
        }
        positions.clear();
        remotenesses.clear();
        for (int i = next(level, 0); i < set.size(); i = next(level, i + 1)) {
            positions.add(i);
            remotenesses.add(remoteness(i));
        }
        listedLevel = level;
    }

    private int next(int level, int from) {
        if (probe.isSketched()) {
            return set.nextCoarse(probe.sketch, level, from);
        }
        int i = from;
        while (i < distances.length && distances[i] > level) {
            i++;
        }
        return i;
    }

    private int remoteness(int position) {
        return probe.isSketched() ? set.coarseBits(probe.sketch, position) : distances[position];
    }
}
