package io.felucca.runtime.state;

import java.util.Arrays;
import java.util.Comparator;

/** Small numbers, such as slots or key ids, each with a time: a binary heap from which any of them can be removed. */
public final class DueQueue {
    private int[] heap = new int[4];

    /** For each number, its place in the heap plus one, or 0. */
    private int[] places = new int[4];

    private long[] dues = new long[4];
    private long[] ranks = new long[4];
    private int size;

    /** Adds a number, or gives it a new time. Of equal times, the least rank goes first. */
    public void put(int number, long due, long rank) {
        if (number >= places.length) {
            places = Ints.atLeast(places, number + 1);
            dues = Arrays.copyOf(dues, places.length);
            ranks = Arrays.copyOf(ranks, places.length);
        }
        dues[number] = due;
        ranks[number] = rank;
        if (places[number] == 0) {
            heap = Ints.atLeast(heap, size + 1);
            places[number] = ++size;
        }
        settle(number, places[number] - 1);
    }

    /** Removes a number, if it is there. */
    public void remove(int number) {
        if (contains(number)) {
            int place = places[number] - 1;
            places[number] = 0;
            if (place < --size) {
                settle(heap[size], place);
            }
        }
    }

    public boolean contains(int number) {
        return number < places.length && places[number] != 0;
    }

    /** The number that is due first. There must be one. */
    public int first() {
        return heap[0];
    }

    /** The earliest time, or the greatest long if the queue is empty. */
    public long firstDue() {
        return size == 0 ? Long.MAX_VALUE : dues[heap[0]];
    }

    public long dueOf(int number) {
        return dues[number];
    }

    public long rankOf(int number) {
        return ranks[number];
    }

    /** Every number, in the order in which they are due. */
    public int[] inOrder() {
        return Arrays.stream(heap, 0, size)
                .boxed()
                .sorted(Comparator.comparingLong(this::dueOf).thenComparingLong(this::rankOf))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    public long bytes() {
        return 4L * heap.length + 20L * places.length;
    }

    private void settle(int number, int from) {
        int place = from;
        while (place > 0 && precedes(number, heap[(place - 1) / 2])) {
            set(place, heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
            child += child + 1 < size && precedes(heap[child + 1], heap[child]) ? 1 : 0;
            if (!precedes(heap[child], number)) {
                break;
            }
            set(place, heap[child]);
            place = child;
        }
        set(place, number);
    }

    private boolean precedes(int one, int other) {
        return dues[one] < dues[other] || (dues[one] == dues[other] && ranks[one] < ranks[other]);
    }

    private void set(int place, int number) {
        heap[place] = number;
        places[number] = place + 1;
    }
}
