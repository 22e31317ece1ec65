package io.felucca.runtime.window;

import io.felucca.runtime.state.Ints;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Some partitions, in the order in which they last had a row. */
final class Recency {
    // A ring of links. A partition's link is its number plus one; link 0 closes the ring.
    private int[] nexts = new int[4];
    private int[] previous = new int[4];
    private boolean[] present = new boolean[4];
    private long[] firstTimes = new long[4];
    private long[] times = new long[4];

    boolean isEmpty() {
        return nexts[0] == 0;
    }

    /** The partition that has been silent longest. */
    int oldest() {
        return nexts[0] - 1;
    }

    int newest() {
        return previous[0] - 1;
    }

    boolean contains(int partition) {
        return partition + 1 < present.length && present[partition + 1];
    }

    /** When a partition first had a row, since it was last removed. */
    long firstTime(int partition) {
        return firstTimes[partition + 1];
    }

    /** When a partition last had a row. */
    long lastTime(int partition) {
        return times[partition + 1];
    }

    /** Makes a partition the newest. */
    void touch(int partition, long time) {
        int link = partition + 1;
        if (link >= nexts.length) {
            nexts = Ints.atLeast(nexts, link + 1);
            previous = Arrays.copyOf(previous, nexts.length);
            present = Arrays.copyOf(present, nexts.length);
            firstTimes = Arrays.copyOf(firstTimes, nexts.length);
            times = Arrays.copyOf(times, nexts.length);
        }
        if (present[link]) {
            remove(partition);
        } else {
            firstTimes[link] = time;
        }
        present[link] = true;
        times[link] = time;
        nexts[link] = 0;
        previous[link] = previous[0];
        nexts[previous[0]] = link;
        previous[0] = link;
    }

    void remove(int partition) {
        int link = partition + 1;
        nexts[previous[link]] = nexts[link];
        previous[nexts[link]] = previous[link];
        present[link] = false;
    }

    /** The partitions, oldest first. */
    int[] toArray() {
        return IntStream.iterate(nexts[0], link -> link != 0, link -> nexts[link])
                .map(link -> link - 1)
                .toArray();
    }

    long bytes() {
        return 25L * nexts.length;
    }
}
