package io.felucca.runtime.nearest;

import io.felucca.api.Batch;
import io.felucca.api.Op;
import io.felucca.runtime.nearest.Neighbours.Neighbour;
import io.felucca.runtime.state.Ints;
import io.felucca.runtime.state.RowBag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among the slots of a bag of rows that share a key, those whose value may be like a given one. It holds each value's
 * point, and so follows every change at once. What a search finds, and in which order, depends only on the values and on
 * the order of their arrival.
 */
public final class SimilarityIndex {
    /** The length of the set whose points have not been asked for. */
    private static final int UNPLACED = -1;

    /** Sketches put the nearest points only roughly first, so a search starts with this many for each that it wants. */
    private static final int SKETCHES_PER_WANTED = 3;

    private final Comparison comparison;
    private final Batch rows;
    private final int column;
    private final boolean lazy;

    /** For each key, a set for each length of point. None is empty. */
    private final Map<Integer, List<PointSet>> sets = new HashMap<>();

    private final Ints group = new Ints();
    private @Nullable PointSet[] setsOfSlots = {};
    private int[] positions = {};
    private long[] arrivals = {};
    private long arrived;
    private long setBytes;

    /** An index on a column. If it is {@code lazy}, a key's points are not computed until that key is searched. */
    public SimilarityIndex(Comparison comparison, Batch rows, int column, boolean lazy) {
        this.comparison = comparison;
        this.rows = rows;
        this.column = column;
        this.lazy = lazy || !comparison.rulesOutAny();
    }

    /** Hears of values that are about to be added or to search, so that costly points can be made on all cores. */
    public void expect(Batch changes, int valueColumn) {
        if (!lazy) {
            comparison.prepare(
                    changes.size(),
                    row -> changes.ops()[row] == Op.INSERT
                            ? changes.column(valueColumn).get(row)
                            : null);
        }
    }

    public void add(int key, int slot) {
        if (slot >= positions.length) {
            positions = Ints.atLeast(positions, slot + 1);
            setsOfSlots = Arrays.copyOf(setsOfSlots, positions.length);
            arrivals = Arrays.copyOf(arrivals, positions.length);
        }
        arrivals[slot] = arrived++;
        if (lazy) {
            put(key, slot, UNPLACED, Point.NONE);
        } else {
            place(key, slot);
        }
    }

    private void place(int key, int slot) {
        Point point = comparison.point(rows.column(column).get(slot));
        put(key, slot, point.coordinates.length, point);
    }

    private void put(int key, int slot, int length, Point point) {
        PointSet set = find(key, length);
        if (set == null) {
            set = new PointSet(length);
            sets.computeIfAbsent(key, none -> new ArrayList<>(1)).add(set);
        } else {
            setBytes -= set.bytes();
        }
        positions[slot] = set.add(slot, point);
        setsOfSlots[slot] = set;
        setBytes += set.bytes();
    }

    private @Nullable PointSet find(int key, int length) {
        for (PointSet set : sets.getOrDefault(key, List.of())) {
            if (set.length == length) {
                return set;
            }
        }
        return null;
    }

    public void remove(int key, int slot) {
        PointSet set = Objects.requireNonNull(setsOfSlots[slot]);
        setsOfSlots[slot] = null;
        setBytes -= set.bytes();
        positions[set.remove(positions[slot])] = positions[slot];
        if (set.size() > 0) {
            setBytes += set.bytes();
            return;
        }
        List<PointSet> ofKey = Objects.requireNonNull(sets.get(key));
        ofKey.remove(set);
        if (ofKey.isEmpty()) {
            sets.remove(key);
        }
    }

    /** One of a key's slots, or {@link RowBag#NONE}. */
    public int any(int key) {
        List<PointSet> ofKey = sets.get(key);
        return ofKey == null ? RowBag.NONE : ofKey.get(0).slot(0);
    }

    /** A number that is greater for a slot that was added later. */
    public long arrival(int slot) {
        return arrivals[slot];
    }

    /** Adds to {@code found}, oldest first, the slots that may be within a {@linkplain Comparison#radius radius}. */
    public void within(int key, @Nullable Object value, double radius, Ints found) {
        Point probe = radius == Double.POSITIVE_INFINITY ? Point.NONE : probe(key, value);
        PointSearch near = begin(key, probe);
        if (near != null) {
            near.collectWithin(radius, group);
        }
        drain(found::add);
    }

    /**
     * The best few slots. It judges the nearest until it has as many as are wanted, and then all that may equal or beat those.
     *
     * @param judge gives a slot its merit, or null if it is not to count. No slot is judged twice.
     */
    public Neighbours nearest(int key, @Nullable Object value, long wanted, IntFunction<@Nullable Neighbour> judge) {
        Neighbours best = new Neighbours(wanted);
        IntConsumer enter = slot -> Optional.ofNullable(judge.apply(slot)).ifPresent(best::offer);
        Point probe = comparison.rulesOutAny() ? probe(key, value) : Point.NONE;
        PointSearch near = begin(key, probe);
        drain(enter);
        if (near == null) {
            return best;
        }
        long count = Math.min(wanted, Integer.MAX_VALUE);
        count = probe.isSketched() ? SKETCHES_PER_WANTED * (count + 2) : count;
        for (; !near.hasCollectedAll(); count *= 4) {
            near.collectLeastRemote(count, group);
            drain(enter);
            double radius = comparison.radius(best.needed());
            if (radius < Double.POSITIVE_INFINITY) {
                near.collectWithin(radius, group);
                drain(enter);
                break;
            }
        }
        return best;
    }

    /** The point of a value that searches a key, all of whose own points are then in place. */
    private Point probe(int key, @Nullable Object value) {
        Point probe = sets.containsKey(key) ? comparison.point(value) : Point.NONE;
        PointSet unplaced = probe == Point.NONE ? null : find(key, UNPLACED);
        if (unplaced != null) {
            comparison.prepare(unplaced.size(), position -> rows.column(column).get(unplaced.slot(position)));
        }
        while (unplaced != null && unplaced.size() > 0) {
            int slot = unplaced.slot(unplaced.size() - 1);
            remove(key, slot);
            place(key, slot);
        }
        return probe;
    }

    /** Gathers the slots that the probe can say nothing about, and returns a search of the others. */
    private @Nullable PointSearch begin(int key, Point probe) {
        PointSearch near = null;
        for (PointSet set : sets.getOrDefault(key, List.of())) {
            if (probe != Point.NONE && set.length == probe.coordinates.length) {
                near = new PointSearch(set, probe);
            } else {
                set.collectAll(group);
            }
        }
        return near;
    }

    /** Hands over the gathered slots, oldest first. */
    private void drain(IntConsumer taker) {
        List<Integer> slots = new ArrayList<>(group.size());
        for (int i = 0; i < group.size(); i++) {
            slots.add(group.get(i));
        }
        group.clear();
        slots.sort(Comparator.comparingLong(this::arrival));
        slots.forEach(taker::accept);
    }

    public long bytes() {
        return setBytes + 16L * positions.length;
    }
}
